"""Archives that NumPy and Python's zipfile wrote go through Sley, and NumPy reads them back."""

import io
import struct
import warnings
import zipfile
from collections.abc import Callable
from pathlib import Path
from subprocess import CompletedProcess

import numpy as np
from numpy_copies import check_copy, write
from numpy_types import FIELDS, NUMBERS, random_bits

Run = Callable[..., CompletedProcess[str]]

# Where a member's entry in the central directory has these.
FLAGS, COMPRESSED_SIZE, SIZE = 8, 20, 24


def copy(run: Run, contents: bytes, to: str = "to.npz") -> str:
    Path("from.npz").write_bytes(contents)
    result = run("tests/npz_copy", "from.npz", to)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def archive_of(members: list[tuple[str, bytes]], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    stream = io.BytesIO()
    with warnings.catch_warnings(), zipfile.ZipFile(stream, "w", method) as archive:
        warnings.simplefilter("ignore")  # that a name is repeated
        for name, contents in members:
            archive.writestr(name, contents)
    return stream.getvalue()


def with_field(contents: bytes, offset: int, layout: str, value: int) -> bytes:
    changed = bytearray(contents)
    struct.pack_into(layout, changed, contents.rindex(b"PK\1\2") + offset, value)
    return bytes(changed)


def test_round_trips(run: Run) -> None:
    arrays = {code: random_bits(">" + code, (5, 3)) for code in NUMBERS}
    arrays["station"] = random_bits(FIELDS["station"], 33)
    arrays["sley_float3"] = random_bits("f4", (4, 3))
    arrays["columns first"] = np.asfortranarray(random_bits("i2", (2, 3, 4)))
    arrays["layer/caf\u00e9.npy"] = random_bits("f8", ())
    arrays["nothing"] = random_bits("u1", (4, 0))
    arrays["several pieces"] = np.zeros(2_200_001, "i4")
    arrays["several pieces"][::1000] = np.arange(2201)
    for save, to, method in (
        (np.savez, "z.npz", zipfile.ZIP_DEFLATED),
        (np.savez_compressed, "s.npz", zipfile.ZIP_STORED),
    ):
        stream = io.BytesIO()
        save(stream, **arrays)
        assert copy(run, stream.getvalue(), to) == "copied"
        with zipfile.ZipFile(to) as archive, np.load(to) as loaded:
            assert loaded.files == list(arrays)
            assert {member.compress_type for member in archive.infolist()} == {method}
            for name, array in arrays.items():
                check_copy(name, array, archive.read(name + ".npy"))


def test_other_files_are_ignored(run: Run) -> None:
    members = [("notes.txt", b"text"), ("a.npy", write(np.arange(3))), ("__MACOSX/._a.npy", b"attributes")]
    assert copy(run, archive_of(members)) == "copied"
    with np.load("to.npz") as loaded:
        assert loaded.files == ["a"] and loaded["a"].tolist() == [0, 1, 2]


def test_refusals(run: Run) -> None:
    member = write(np.arange(1000))
    deflated, stored = (archive_of([("a.npy", member)], how) for how in (zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED))
    cases = [
        (member, "is a .npy file, not an archive"),
        (b"", "it has 0 bytes"),
        (deflated[:-30], "has lost its end"),
        (stored.replace(member, member[:-1] + b"\1"), "CRC"),
        (archive_of([("a.npy", member)] * 2), "two arrays called 'a'"),
        (archive_of([("a.npy", member)], zipfile.ZIP_BZIP2), "method 12"),
        (archive_of([("a.npy", member[:-8])]), "has 7992 bytes of data"),
        (archive_of([("a.npy", write(np.zeros(2, "O")))]), "objects"),
        (with_field(deflated, FLAGS, "<H", 1), "is encrypted"),
        (with_field(deflated, SIZE, "<I", 2**31), "and the limit is 1073741824"),
        (with_field(deflated, SIZE, "<I", 2**29), "can't hold its 536870912"),
        (with_field(deflated, SIZE, "<I", len(member) + 1), "from.npz/a.npy"),
        (with_field(archive_of([("a.npy", member + bytes(10**6))]), SIZE, "<I", len(member)), "from.npz/a.npy"),
        (with_field(deflated, COMPRESSED_SIZE, "<I", 2**30), "is damaged"),
    ]
    for contents, text in cases:
        message = copy(run, contents)
        assert text in message, (text, message)


def test_all(run: Run) -> None:
    if "needs libzip" in copy(run, b""):
        print("skipped: archives, since there is no libzip")
        return
    test_round_trips(run)
    test_other_files_are_ignored(run)
    test_refusals(run)
