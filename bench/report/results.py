"""The benchmark's JSON files, which have a row to a line."""

import dataclasses
import json
import math
import re
from pathlib import Path

SECONDS = {"us": 1e-6, "ms": 1e-3, "s": 1.0}
FIRST_GROUPS = "everyday", "variants", "shapes"


@dataclasses.dataclass
class Row:
    group: str
    row: str
    peer_name: str
    unit: str
    sley: float
    peer: float
    ratio: float
    noise: float
    target: float

    @property
    def section(self) -> str:
        """The group, less what differs between machines: "cpu, 16 threads, in cache"."""
        return re.sub(r"arrays of \d+ KiB", "in cache", re.sub(r" \(.*\)", "", self.group))

    @property
    def device(self) -> str:
        """As "H100" or "16 cores"."""
        if threads := re.search(r"(\d+) threads", self.group):
            return f"{threads[1]} cores"
        return re.sub(r".*\((?:NVIDIA )?([^ )]*).*", r"\1", self.group)

    @property
    def has_peer(self) -> bool:
        """Not so after a run with --alone."""
        return self.peer_name != ""

    @property
    def key(self) -> tuple[str, str]:
        return self.section, self.row

    @property
    def cost(self) -> float:
        """Sley's own figure, in a form where less is better."""
        return 1 / self.sley if self.unit.endswith("/s") else self.sley * SECONDS.get(self.unit, 1)


def read(path: Path) -> list[Row]:
    """Also reads what a run wrote before it was stopped."""
    lines = path.read_text().splitlines()
    rows = [Row(**json.loads(line.rstrip(","))) for line in lines if line.rstrip(",").endswith("}")]
    if not rows:
        raise ValueError(f"{path} has no rows")
    return rows


def as_json(rows: list[Row]) -> str:
    return "[\n" + ",\n".join("  " + json.dumps(dataclasses.asdict(row)) for row in rows) + "\n]\n"


def sections_of(rows: list[Row]) -> list[str]:
    return list(dict.fromkeys(row.section for row in rows))


def merge(rows: list[Row]) -> list[Row]:
    """A later row takes the place of an earlier one with its name. Sections stay together, the everyday ones first."""
    latest = {row.key: row for row in rows}
    sections = sorted(sections_of(rows), key=lambda section: [name not in section for name in FIRST_GROUPS])
    return sorted(latest.values(), key=lambda row: sections.index(row.section))


def medians(rows: list[Row]) -> list[Row]:
    """Of each row's runs, the one with the median ratio, or the lower of two."""
    runs: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        runs.setdefault(row.key, []).append(row)
    return [sorted(same, key=lambda row: row.ratio)[(len(same) - 1) // 2] for same in runs.values()]


def select(rows: list[Row], section: str, name: str = "") -> list[Row]:
    """Both patterns match from the start."""
    return [row for row in rows if re.match(section, row.section) and re.match(name, row.row)]


def geometric_mean(rows: list[Row]) -> float:
    return math.exp(sum(math.log(row.ratio) for row in rows) / len(rows))
