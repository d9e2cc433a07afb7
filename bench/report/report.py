"""Merges, compares and records the results that sley-bench writes with --json."""

import argparse
import math
import subprocess
import sys
from pathlib import Path

import results
import tables
from results import Row

ROOT = Path(__file__).resolve().parents[2]
RECORDED = ROOT / "bench/recorded.json"
LEAST_NOISE = 0.01  # rounds of one run agree more closely than two runs do


def read_all(paths: list[Path]) -> list[Row]:
    return results.merge([row for path in paths for row in results.read(path)])


def change(old: Row, new: Row) -> float:
    """Of the ratio, or of Sley's own speed if either run had no peers."""
    if old.has_peer and new.has_peer:
        return new.ratio / old.ratio - 1
    return speed_change(old, new)


def speed_change(old: Row, new: Row) -> float:
    if old.cost == new.cost:
        return 0
    return old.cost / new.cost - 1 if new.cost else math.inf


def verdict(old: Row, new: Row) -> str:
    noise = max(old.noise + new.noise, LEAST_NOISE)
    if change(old, new) > noise:
        return "faster"
    if change(old, new) >= -noise:
        return ""
    if new.peer_name != old.peer_name and new.cost <= old.cost * (1 + noise) and old.has_peer and new.has_peer:
        return f"a better peer: {new.peer_name}"
    return "SLOWER"


def cell(row: Row, as_ratio: bool) -> str:
    value = f"{row.ratio:.3f}" if as_ratio else f"{row.sley:.4g} {row.unit}"
    return f"{value:>13} ±{row.noise:6.1%}"


def compare(old_rows: list[Row], new_rows: list[Row]) -> bool:
    """Returns whether no row got slower by more than the two runs' noise."""
    before, section, slower = {row.key: row for row in old_rows}, "", 0
    for new in new_rows:
        if new.section != section:
            section = new.section
            print(f"\n{section}\n{'':32}{'old':>21}{'new':>21}{'change':>9}{'own speed':>11}")
        old = before.get(new.key)
        if not old:
            print(f"{new.row:32}{'':21}{cell(new, new.has_peer)}")
            continue
        cells = "".join(cell(row, old.has_peer and new.has_peer) for row in (old, new))
        slower += verdict(old, new) == "SLOWER"
        print(f"{new.row:32}{cells}{change(old, new):+9.1%}{speed_change(old, new):+11.1%}", verdict(old, new))
    missing = before.keys() - {row.key for row in new_rows}
    print(f"\n{slower} of {len(new_rows)} rows are slower beyond their noise; {len(missing)} old rows were not run")
    return slower == 0


def check_recordable(rows: list[Row]) -> None:
    for section in results.sections_of(rows):
        groups = sorted({row.group for row in rows if row.section == section})
        if len(groups) > 1:
            raise ValueError(f"a group's rows would come from different machines: {'; '.join(groups)}")
    if results.select(rows, ".*, small$"):
        raise ValueError("rows at the small sizes are not recorded")
    if not all(row.has_peer for row in rows):
        raise ValueError("rows that were run with --alone are not recorded")


def documents(rows: list[Row]) -> dict[Path, str]:
    """The text of each file that shows the recorded rows."""
    recorded = results.as_json(rows)
    draw = ["awk", "-f", str(ROOT / "bench/report/chart.awk")]
    chart = subprocess.run(draw, input=recorded, stdout=subprocess.PIPE, text=True, check=True).stdout
    pages = ROOT / "README.md", ROOT / "docs/performance.md"
    refreshed = {page: tables.refresh(page.read_text(encoding="utf-8"), rows) for page in pages}
    return {RECORDED: recorded, ROOT / "docs/images/ratios.svg": chart, **refreshed}


def record(paths: list[Path]) -> None:
    rows = read_all([RECORDED, *paths])
    check_recordable(rows)
    for path, text in documents(rows).items():
        path.write_text(text, encoding="utf-8")


def is_current() -> bool:
    wanted = documents(read_all([RECORDED]))
    stale = [path for path, text in wanted.items() if path.read_text(encoding="utf-8") != text]
    for path in stale:
        print(f"{path} does not show {RECORDED.name}; run `{sys.argv[0]} record`", file=sys.stderr)
    return not stale


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    merging = commands.add_parser("merge", help="print the files as one; a later row replaces an earlier")
    merging.add_argument("files", type=Path, nargs="+")
    choosing = commands.add_parser("median", help="print each row from the run that has its median ratio")
    choosing.add_argument("files", type=Path, nargs="+")
    comparing = commands.add_parser(
        "compare", help="show each row's change, and fail if one is slower beyond its noise"
    )
    comparing.add_argument("--old", type=Path, default=RECORDED, help="by default, the recorded rows")
    comparing.add_argument("files", type=Path, nargs="+")
    recording = commands.add_parser("record", help="merge into the recorded rows, and redo the chart and the tables")
    recording.add_argument("files", type=Path, nargs="*")
    commands.add_parser("check", help="fail unless the chart and the tables show the recorded rows")
    given = parser.parse_args()
    if given.command == "compare":
        return compare(results.read(given.old), read_all(given.files))
    if given.command == "check":
        return is_current()
    if given.command == "merge":
        print(results.as_json(read_all(given.files)), end="")
    elif given.command == "median":
        print(results.as_json(results.medians([row for path in given.files for row in results.read(path)])), end="")
    else:
        record(given.files)
    return True


if __name__ == "__main__":
    try:
        sys.exit(0 if main() else 1)
    except (OSError, ValueError) as error:
        sys.exit(f"report.py: {error}")
