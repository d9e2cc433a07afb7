"""The tables of figures in the README and the manual. Each follows a line `<!-- figures: NAME -->`."""

import re
from collections.abc import Callable

from results import Row, geometric_mean, select

Table = list[list[str]]  # the headings, and then the rows

GPU = "cuda, arrays"
COPIES = "strided|permutations|transfer|pipeline|replay"
LOGS = [10, 16, 20, 24]


def number(value: float) -> str:
    """At least three significant digits, and no exponent."""
    for limit, decimals in (100, 0), (10, 1), (1, 2):
        if value >= limit:
            return f"{value:.{decimals}f}"
    return f"{value:.3f}" if value else "0"


def figure(row: Row) -> str:
    return f"{number(row.sley)} {row.unit.replace('us', 'µs')}"


def ratio(row: Row, decimals: int = 2) -> str:
    text = f"{row.ratio:.{decimals}f}" if row.ratio < 10 else number(row.ratio)
    return f"**{text}**" if row.ratio < row.target else text


def ratio_and_noise(row: Row) -> str:
    return f"{ratio(row)} ± {row.noise:.0%}"


def target(row: Row) -> str:
    return f"{row.target:.2g}" if row.target else ""


def listing(rows: list[Row]) -> Table:
    table = [["Row", "Sley", "Best peer", "Ratio", "Noise", "Target", "Which peer"]]
    for row in rows:
        table.append(
            [row.row, figure(row), number(row.peer), ratio(row, 3), f"{row.noise:.1%}", target(row), row.peer_name]
        )
    return table


def by_name(rows: list[Row]) -> dict[str, dict[str, Row]]:
    """Each name's rows, by section."""
    names: dict[str, dict[str, Row]] = {}
    for row in rows:
        names.setdefault(row.row, {})[row.section] = row
    return names


def sections_of(rows: list[Row]) -> list[str]:
    return list(dict.fromkeys(row.section for row in rows))


def by_threads(rows: list[Row]) -> Table:
    sections = sections_of(rows)
    table = [["Row", *(re.sub(r"^cpu, |arrays of |, (copies|algorithms)", "", section) for section in sections)]]
    for name, found in by_name(rows).items():
        cells = {section: f"{figure(row)} ({ratio_and_noise(row)})" for section, row in found.items()}
        table.append([name, *(cells.get(section, "") for section in sections)])
    return table


def device_of(section: str) -> str:
    return "GPU" if section.startswith("cuda") else "CPU," + section.split(",")[1]


def by_device(rows: list[Row]) -> Table:
    sections = sections_of(rows)
    table = [["Row", *(cell for section in sections for cell in (device_of(section), "Ratio", "Best peer"))]]
    for name, found in by_name(rows).items():
        cells = {section: [figure(row), ratio_and_noise(row), row.peer_name] for section, row in found.items()}
        table.append([name, *(cell for section in sections for cell in cells.get(section, ["", "", ""]))])
    return table


def everyday(rows: list[Row]) -> Table:
    chosen, means = select(rows, ".*everyday$"), ["geometric mean"]
    for section in sections_of(chosen):
        means += ["", f"{geometric_mean(select(chosen, section)):.2f}", ""]
    return [*by_device(chosen), means]


def gpu_algorithms(rows: list[Row]) -> Table:
    found = {row.row: row for row in select(rows, "cuda, algorithms")}
    table = [["Row", "Sley at 2^28", "CUB", "Ratio", "Target", "MiB taken", *(f"2^{log}" for log in LOGS)]]
    for large in select(rows, "cuda, algorithms", r".*, 2\^28$"):
        name = large.row.removesuffix(", 2^28")
        smaller = [ratio_and_noise(found[f"{name}, 2^{log}"]) for log in LOGS]
        memory = number(found[f"{name}, memory"].sley)
        table.append([name, figure(large), number(large.peer), ratio(large, 3), target(large), memory, *smaller])
    return table


def spread(rows: list[Row]) -> str:
    least, most = (f"{extreme(row.ratio for row in rows):.2f}" for extreme in (min, max))
    return least if least == most else f"{least} to {most}"


def headlines(rows: list[Row]) -> Table:
    def mean(section: str) -> str:
        chosen = select(rows, section)
        return f"**{geometric_mean(chosen):.2f}** (rows from {spread(chosen)})"

    def both(gpu: str, cpu: str, name: str) -> list[str]:
        return [spread(select(rows, gpu, name)), spread(select(rows, f"cpu, 16 threads, {cpu}", name))]

    return [
        ["Work", "H100", "16 cores"],
        ["Everyday kernels, geometric mean", mean("cuda, everyday"), mean("cpu, 16 threads, everyday")],
        ["Five kernels replayed, beside one fused by hand", *both("cuda, variants", "variants", "chain/replay")],
        ["A triad over large arrays", *both(GPU, "arrays of 256", "triad")],
        ["Tiled multiply and n-body, beside the same algorithms", *both(GPU, "in cache", "tiled")],
        ["Large sums and scans, beside CUB or OpenMP", *both("cuda", "algorithms", r"(sum|scan).*2\^2[68]$")],
        [
            "Large sorts, beside CUB or NumPy",
            spread(select(rows, "cuda", r"sort.*2\^28$")),
            spread(select(rows, "cpu, 16 threads", r"sort.*2\^24$")),
        ],
    ]


TABLES: dict[str, Callable[[list[Row]], Table]] = {
    "headlines": headlines,
    "everyday": everyday,
    "variants": lambda rows: by_device(select(rows, ".*variants$")),
    "gpu": lambda rows: listing(select(rows, GPU, f"(?!{COPIES})")),
    "gpu copies": lambda rows: listing(select(rows, GPU, COPIES)),
    "cpu copies": lambda rows: by_threads(select(rows, "cpu.*copies")),
    "gpu algorithms": gpu_algorithms,
    "gpu sums": lambda rows: listing(select(rows, "cuda, algorithms", "sum ")),
    "cpu algorithms": lambda rows: by_threads(select(rows, "cpu.*algorithms")),
    "opencl": lambda rows: listing(select(rows, "opencl")),
    "cpu": lambda rows: by_threads(select(rows, "cpu.*(in cache|arrays of)")),
    "endurance": lambda rows: listing(select(rows, ".*endurance")),
    "build": lambda rows: listing(select(rows, "build")),
}


def as_markdown(table: Table) -> str:
    lines = ["| " + " | ".join(cells) + " |\n" for cells in table]
    return lines[0] + "|---" * len(table[0]) + "|\n" + "".join(lines[1:])


def refresh(page: str, rows: list[Row]) -> str:
    def replace(found: re.Match[str]) -> str:
        return f"<!-- figures: {found[1]} -->\n\n{as_markdown(TABLES[found[1]](rows))}"

    return re.sub(r"<!-- figures: (.*) -->\n\n(?:\|.*\n)+", replace, page)
