"""The tables of figures in the README and the manual. Each follows a line `<!-- figures: NAME -->`."""

import re
from collections.abc import Callable

from results import Row, geometric_mean, sections_of, select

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


def by_threads(rows: list[Row]) -> Table:
    sections = sections_of(rows)
    table = [["Row", *(re.sub(r"^cpu, |arrays of |, (copies|algorithms)", "", section) for section in sections)]]
    for name, found in by_name(rows).items():
        cells = {section: f"{figure(row)} ({ratio_and_noise(row)})" for section, row in found.items()}
        table.append([name, *(cells.get(section, "") for section in sections)])
    return table


def device_columns(rows: list[Row]) -> list[str]:
    """The sections of the GPU, of many cores, and of two."""
    return sorted(sections_of(rows), key=lambda section: (section.startswith("cpu"), ", 2 threads" in section))


def by_device(rows: list[Row]) -> Table:
    sections = device_columns(rows)
    devices = [select(rows, section)[0].device for section in sections]
    table = [["Row", *(cell for device in devices for cell in (device, "Ratio", "Best peer"))]]
    for name, found in by_name(rows).items():
        cells = {section: [figure(row), ratio_and_noise(row), row.peer_name] for section, row in found.items()}
        table.append([name, *(cell for section in sections for cell in cells.get(section, ["", "", ""]))])
    return table


def everyday(rows: list[Row]) -> Table:
    chosen, means = select(rows, ".*everyday$"), ["geometric mean"]
    for section in device_columns(chosen):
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


# A line of the README: its name, and then patterns for the sections and for the rows.
HEADLINES = [
    ("The 19 everyday kernels", "everyday$", ""),
    ("The same on other shapes, and four other kernels", "shapes$", ""),
    ("Five kernels replayed, beside one fused by hand", "variants$", "chain/replay"),
    ("Stencils replayed through time, beside hand-written steps", "variants$", "(heat|heat3d|reaction|yee)/replay"),
    ("A triad over large arrays", "arrays of", "triad"),
    ("A tiled multiply and n-body, beside the same algorithms", "", "tiled"),
    ("Large sums and scans, beside CUB or OpenMP", "algorithms", r"(sum|scan).*2\^2[68]$"),
    ("Large sorts, beside CUB or NumPy", "algorithms", r"sort \w+, 2\^2[48]$"),
    ("Merges, sets and scans by key, beside CUB, Thrust or NumPy", "keyed$", ""),
    ("Matrix products beside cuBLAS or OpenBLAS, and transforms beside cuFFT", "algebra$", "matmul|[ir]*fft"),
    ("A transpose, beside PyTorch, CuPy or NumPy", "", "strided: transpose"),
]


def summary(rows: list[Row]) -> str:
    if len(rows) < 2:
        return number(rows[0].ratio) if rows else ""
    ratios = [row.ratio for row in rows]
    return f"{geometric_mean(rows):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def headlines(rows: list[Row]) -> Table:
    table = [["Work", "GPU", "Which GPU", "16 cores"]]
    for name, section, pattern in HEADLINES:
        on_gpu = [row for row in select(rows, f"cuda.*{section}", pattern) if not row.row.endswith("2^24")]
        on_cpu = select(rows, f"cpu, 16 threads.*{section}", pattern)
        if on_gpu:
            table.append([name, summary(on_gpu), on_gpu[0].device, summary(on_cpu)])
    return table


TABLES: dict[str, Callable[[list[Row]], Table]] = {
    "headlines": headlines,
    "everyday": everyday,
    "variants": lambda rows: by_device(select(rows, ".*variants$")),
    "shapes": lambda rows: by_device(select(rows, ".*shapes$")),
    "keyed": lambda rows: by_device(select(rows, ".*keyed$")),
    "sorting": lambda rows: by_device(select(rows, ".*sorting$")),
    "algebra": lambda rows: by_device(select(rows, ".*algebra$")),
    "particles": lambda rows: by_device(select(rows, ".*particles$")),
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
