"""SLEY_TRACE and SLEY_PROFILE. The argument is the build folder."""

import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SKIPPED = 77
BUILD = Path(sys.argv[1])
DEVICE = os.environ["SLEY_DEVICE"]
BYTES, STEPS = 4 << 12, 300
LABEL = '"a\\b"\n\t\u00e9\ufffd'

if DEVICE not in subprocess.run([BUILD / "tests/list_devices"], capture_output=True, text=True, check=True).stdout:
    print("skipped:", "there is no CUDA GPU" if DEVICE == "cuda" else "there is no OpenCL device")
    sys.exit(SKIPPED)


def run(*arguments, **variables):
    command = [BUILD / "tests/profiled", *arguments]
    return subprocess.run(
        command, env=os.environ | variables, capture_output=True, text=True, errors="replace", check=False
    )


def test_the_timeline_and_the_table(folder):
    started = time.monotonic()
    result = run(SLEY_TRACE=f"{folder}/run-%p.json", SLEY_PROFILE="1")
    microseconds = 1e6 * (time.monotonic() - started)
    assert result.returncode == 0 and "sley: warning" not in result.stderr and "error" not in result.stderr, result
    (path,) = folder.iterdir()
    events = json.loads(path.read_bytes().decode())
    assert path.name == f"run-{events[0]['pid']}.json"

    spans = [event for event in events if event["ph"] == "X"]
    named = {name: [span for span in spans if span["name"] == name] for name in {span["name"] for span in spans}}
    assert [len(named[name]) for name in ("advance", "new", "sley_scan", "sley_replay")] == [STEPS, 1, 1, 1]
    assert all(span["args"]["bytes"] == 3 * BYTES for span in named["advance"])
    assert {span["args"]["arrays"] for span in named["advance"]} == {"places, " + LABEL}
    assert [span["args"]["call"] for span in named["fill"]] == ["sley_fill"]
    assert [span["args"]["bytes"] for span in named["copy"] if span["args"]["call"] == "sley_copy"] == [64]
    assert all(0 <= span["ts"] <= span["ts"] + span["dur"] < microseconds for span in spans)
    for track in {span["tid"] for span in spans}:
        times = sorted((span["ts"], span["dur"]) for span in spans if span["tid"] == track)
        assert all(start + length <= following + 0.001 for (start, length), (following, _) in itertools.pairwise(times))
    if DEVICE != "cpu":
        assert [(span["args"]["arrays"], span["args"]["bytes"]) for span in named["upload"]] == [(LABEL, BYTES)]
        assert [(span["args"]["call"], span["args"]["bytes"]) for span in named["download"]] == [("sley_get", 4)]
        tracks = {event["tid"] for event in events if event["name"] == "thread_name"}
        assert {span["tid"] for span in named["advance"]} == tracks and len(tracks) == 2
    if DEVICE in ("cuda", "opencl"):
        (built,) = [span for span in spans if span["cat"] == "compile" and "advance" in span["name"]]
        assert min(span["ts"] for span in named["advance"]) >= built["ts"] + built["dur"] - 1000

    assert result.stderr.count("sley: profile") == 1
    (row,) = [line.split() for line in result.stderr.splitlines() if line.startswith("advance ")]
    total = sum(span["dur"] for span in named["advance"])
    assert row[1].startswith(DEVICE) and int(row[2]) == STEPS and total > 0
    assert abs(float(row[3]) - total / 1e3) < 0.001 and abs(float(row[5]) - STEPS * 3 * BYTES / total / 1e3) < 0.1
    assert f"peak memory on {row[1]}: 3.0 MiB" in result.stderr


def test_repeated_transfers_of_a_plain_wrap_are_named(_folder: Path) -> None:
    assert "sley_make_resident" not in run("20", SLEY_PROFILE="1").stderr
    report = run("20", "plain", SLEY_PROFILE="1").stderr
    if DEVICE == "check":  # where the advice goes by bytes, and not by time
        assert "sley_make_resident" in report and "21 transfers to or from check" in report, report
    if DEVICE == "cpu":
        assert "sley_make_resident" not in report


def test_bad_settings_are_errors(folder):
    result = run("1", SLEY_TRACE=f"{folder}/missing/run.json")
    assert result.returncode == 1 and "SLEY_TRACE: can't create" in result.stderr
    result = run("1", SLEY_PROFILE="yes")
    assert result.returncode == 1 and "SLEY_PROFILE is 'yes'" in result.stderr
    result = run("1", SLEY_TRACE="/dev/full")
    assert result.returncode == 0 and "can't write /dev/full" in result.stderr and "profile" not in result.stderr


for test_name, test in list(globals().items()):
    if test_name.startswith("test_"):
        with tempfile.TemporaryDirectory() as scratch:
            test(Path(scratch))
        print("passed:", test_name)
