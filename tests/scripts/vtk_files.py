"""vtk_files.py BUILD [COMMAND...]: VTK's own readers open what Sley saves. A command is that of tests/mpi/vtk.c."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

SKIPPED = 77
sys.dont_write_bytecode = True

try:
    import numpy as np
    from vtkmodules import vtkCommonCore, vtkIOXML
    from vtkmodules.util.numpy_support import vtk_to_numpy
except ImportError:
    print("skipped: VTK's Python package is not installed")
    sys.exit(SKIPPED)
else:
    from numpy_types import NUMBERS, RANDOM, RECORDS, random_bits

PROGRAMS = Path(sys.argv[1]).resolve() / "tests"
READERS = {
    ".vti": vtkIOXML.vtkXMLImageDataReader,
    ".vtp": vtkIOXML.vtkXMLPolyDataReader,
    ".pvti": vtkIOXML.vtkXMLPImageDataReader,
    ".pvtp": vtkIOXML.vtkXMLPPolyDataReader,
}
COMPLAINTS = vtkCommonCore.vtkStringOutputWindow()
vtkCommonCore.vtkOutputWindow.SetInstance(COMPLAINTS)

Arrays = dict[str, np.ndarray]


def save(path: str, kind: str, arrays: Arrays, tenths: int = 0, positions: str = "", **variables: str) -> None:
    """An array that has a type's name is loaded as that type."""
    command = [str(PROGRAMS / "vtk_save"), path, kind, str(tenths), positions]
    for k, (name, array) in enumerate(arrays.items()):
        np.save(f"{k}.npy", array)
        command += [name, name, f"{k}.npy"]
    subprocess.run(command, check=True, env={**os.environ, **variables})


def read(path: str) -> Any:
    reader = READERS[Path(path).suffix]()
    reader.SetFileName(path)
    reader.Update()
    assert not COMPLAINTS.GetOutput(), COMPLAINTS.GetOutput()
    return reader.GetOutput()


def steps_of(path: str) -> list[tuple[float, str]]:
    steps = ElementTree.parse(path).iterfind("Collection/DataSet")
    return [(float(step.attrib["timestep"]), str(Path(path).with_name(step.attrib["file"]))) for step in steps]


def check(array: Any, expected: np.ndarray) -> None:
    got = vtk_to_numpy(array)
    assert (got.dtype, got.shape) == (expected.dtype, expected.shape), (array.GetName(), got.dtype, got.shape)
    assert got.tobytes() == expected.tobytes(), array.GetName()


def check_all(data: Any, expected: Arrays) -> None:
    assert [data.GetArrayName(k) for k in range(data.GetNumberOfArrays())] == list(expected)
    for name, values in expected.items():
        check(data.GetArray(name), values)


def padded(rows: np.ndarray) -> np.ndarray:
    return np.pad(rows, ((0, 0), (0, 3 - rows.shape[1])))


def check_grid(image: Any, shape: tuple[int, ...], kind: str, expected: Arrays) -> None:
    points = [size + (kind == "cells") for size in shape[::-1]]
    assert image.GetDimensions() == (*points, *[1] * (3 - len(shape)))
    check_all(image.GetCellData() if kind == "cells" else image.GetPointData(), expected)


def check_particles(swarm: Any, positions: np.ndarray, expected: Arrays) -> None:
    check(swarm.GetPoints().GetData(), positions)
    check_all(swarm.GetPointData(), expected)
    assert np.array_equal(vtk_to_numpy(swarm.GetVerts().GetConnectivityArray()), np.arange(len(positions)))
    assert swarm.GetNumberOfVerts() == len(positions) and swarm.GetVerts().GetMaxCellSize() == 1


def test_every_type() -> None:
    for shape, kind in (
        ((5,), "cells"),
        ((3, 4), "points"),
        ((1, 4), "cells"),
        ((2, 3, 4), "cells"),
        ((2, 3, 4), "points"),
    ):
        arrays = {code: random_bits(code, shape) for code in NUMBERS} | {"f2": RANDOM.random(shape).astype("f2")}
        save("grid.vti", kind, arrays)
        expected = {code: array.ravel() for code, array in arrays.items()}
        expected["b1"] = expected["b1"].astype("u1")
        expected["f2"] = expected["f2"].astype("f4")
        for code, part in ("c8", "f4"), ("c16", "f8"):
            expected[code] = expected[code].view(part).reshape(-1, 2)
        image = read("grid.vti")
        check_grid(image, shape, kind, expected)
        assert (image.GetOrigin(), image.GetSpacing()) == ((1.5, -2, 1 / 3), (0.1, 1e-9, 1))


def test_components_and_names() -> None:
    name = "<a href='x'>&amp;\"caf\u00e9\"\t\n</AppendedData><AppendedData _%s"
    plane, tensor, lanes = RANDOM.random((2, 4, 5)), random_bits("i2", (3, 3, 4, 5)), random_bits("i4", (4, 5, 2))
    save("grid.vti", "cells", {name: plane[0], "plane": plane, "tensor": tensor, "sley_int2": lanes})
    image = read("grid.vti")
    expected = {name: plane[0].ravel(), "plane": padded(plane.reshape(2, -1).T), "tensor": tensor.reshape(9, -1).T}
    check_grid(image, (4, 5), "cells", expected | {"sley_int2": lanes.reshape(-1, 2)})
    assert (image.GetCellData().GetScalars().GetName(), image.GetCellData().GetVectors().GetName()) == (name, "plane")


def test_particles() -> None:
    for count in 1, 3, 200_001:  # the last leaves the device in two batches
        positions, ids = RANDOM.random((count, 2), "f4"), np.arange(count)
        save("swarm.vtp", "particles", {"where": positions, "id": ids})
        check_particles(read("swarm.vtp"), padded(positions), {"id": ids})
    x, y, z = RANDOM.random(7, "f4"), np.arange(7, dtype="i2"), RANDOM.random(7)
    save("swarm.vtp", "particles", {"z": z, "mass": z, "y": y, "x": x}, positions="x,y,z")
    check_particles(read("swarm.vtp"), np.stack([x, y, z], 1), {"mass": z})
    save("swarm.vtp", "particles", {"where": np.zeros((0, 3)), "mass": np.zeros(0)})
    assert read("swarm.vtp").GetNumberOfPoints() == 0


def test_records() -> None:
    records = random_bits(RECORDS["station"], 70)
    records["home"]["x"][:, 0] = np.arange(70)
    save("swarm.vtp", "particles", {"station": records}, positions="station.home.x,station.year")
    expected = {"station.flag": records["flag"]}
    for k in range(2):
        probes = records["probes"][:, k]
        expected[f"station.probes[{k}].code"] = probes["code"]
        expected[f"station.probes[{k}].grid"] = probes["grid"].reshape(70, 6)
        expected[f"station.probes[{k}].live"] = probes["live"].astype("u1")
    expected["station.track"] = records["track"]
    check_particles(read("swarm.vtp"), padded(np.stack([np.arange(70.0), records["year"]], 1)), expected)


def test_a_series_that_several_processes_write() -> None:
    has_locale = subprocess.run(["sh", Path(__file__).with_name("make_locale.sh")], check=False).returncode == 0
    variables = {"LOCPATH": os.getcwd(), "LC_ALL": "comma"} if has_locale else {}
    os.mkdir("out.d")
    path, times = 'out.d/"R&D_1".pvd', (-1, 0, 3)
    for tenths in times:
        save(path, "cells", {"u": np.full((2, 2), tenths)}, tenths, "", **variables)
    assert [time for time, _ in steps_of(path)] == [0.1 * tenths for tenths in times]
    for tenths, (_, step) in zip(times, steps_of(path)):
        check_grid(read(step), (2, 2), "cells", {"u": np.full(4, tenths)})
        assert read(step).GetOrigin() == (1.5, -2, 1 / 3)


def test_pieces(command: list[str]) -> None:
    if status := subprocess.run(command, check=False).returncode:
        sys.exit(status)
    for shape in (5,), (7, 9), (5, 6, 3):
        vectors = np.arange(3 * np.prod(shape), dtype="i4").reshape(3, -1)
        for kind in "cells", "points":
            image = read(f"{kind}{len(shape)}.pvti")
            check_grid(image, shape, kind, {"a<b": vectors[0], "vectors": vectors.T})
            assert (image.GetOrigin(), image.GetSpacing()) == ((1, 2, 3), (0.5, 1, 1))
    assert steps_of("swarm.pvd") == [(0, "swarm_000000.pvtp"), (1, "swarm_000001.pvtp")]
    positions = np.concatenate([np.arange(2.0 * rank).reshape(rank, 2) for rank in range(4)])
    for _, step in steps_of("swarm.pvd"):
        check_particles(read(step), padded(positions), {"owner": np.array([1, 2, 2, 3, 3, 3], "i4")})


device = os.environ.get("SLEY_DEVICE", "cpu")
if f"\n{device}:" not in "\n" + subprocess.check_output(PROGRAMS / "list_devices", text=True):
    print(f"skipped: there is no {device} device")
    sys.exit(SKIPPED)
print(vtkCommonCore.vtkVersion.GetVTKSourceVersion())
with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    if len(sys.argv) > 2:
        test_pieces(sys.argv[2:])
    else:
        test_every_type()
        test_components_and_names()
        test_particles()
        test_records()
        test_a_series_that_several_processes_write()
