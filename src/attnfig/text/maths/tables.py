"""Reads matrices, cases and the other environments."""

from collections.abc import Callable

from attnfig.text.maths.commands import ENVIRONMENTS
from attnfig.text.maths.scanner import Scanner, canonical, suggest
from attnfig.text.maths.tree import MathTable, Row

MAX_COLUMNS = 10
"""amsmath's limit for a matrix."""

MAX_ROWS = 50

_COLUMNS = {"cases": "ll", "gathered": "c", "aligned": "rl" * (MAX_COLUMNS // 2)}


def read_environment(scanner: Scanner, read_cell: Callable[[], Row]) -> MathTable:
    """Everything from after \\begin to the end of \\end{…}."""
    start = scanner.start
    name = scanner.word("\\begin")
    if name not in ENVIRONMENTS:
        hint = suggest(name, ENVIRONMENTS) or "use one of " + ", ".join(ENVIRONMENTS)
        raise scanner.error(f'the environment "{name}" is not allowed in maths', hint, start)
    spec = scanner.word("\\begin{array}") if name == "array" else _COLUMNS.get(name, "c" * MAX_COLUMNS)
    columns = spec.replace("|", "")
    if not 0 < len(columns) <= MAX_COLUMNS or set(columns) - set("lcr"):
        raise scanner.error(f"an array has 1 to {MAX_COLUMNS} columns, written with l, c, r and |")
    table = read_table(scanner, read_cell, name, columns)
    if not scanner.accept("\\end") or scanner.word("\\end") != name:
        raise scanner.error(f"\\begin{{{name}}} has no matching \\end{{{name}}}", offset=start)
    bars = {index - spec.count("|", 0, index) for index, char in enumerate(spec) if char == "|"}
    return table._replace(bars=tuple(sorted(bars)))


def read_table(scanner: Scanner, read_cell: Callable[[], Row], name: str, columns: str) -> MathTable:
    """Cells and rows, up to the first token that separates neither."""
    rows: list[list[Row]] = []
    lines: set[int] = set()
    while True:
        while name == "array" and scanner.accept("\\hline"):
            lines.add(len(rows))
        cells = [read_cell()]
        while scanner.accept("&"):
            if len(cells) == len(columns):
                raise scanner.error(f"too many & in a row of {name}: it takes at most {len(columns) - 1}")
            cells.append(read_cell())
        last = canonical(scanner.peek()) != "\\"
        if not (last and rows and cells == [()]):
            rows.append(cells)
        if len(rows) > MAX_ROWS:
            raise scanner.error(f"{name} has more than {MAX_ROWS} rows")
        if last:
            break
        scanner.take()
        # LaTeX reads \\[2pt] as a length, so it must not be set as the start of the next row.
        if scanner.source.startswith("[", scanner.position):
            hint = "remove it, or put a space before a [ that starts a row"
            raise scanner.error("a length after \\\\ is not allowed in maths", hint)
    if name != "array":
        columns = columns[: max(map(len, rows))]
    padded = tuple((*cells, *[()] * (len(columns) - len(cells))) for cells in rows)
    return MathTable(name, columns, padded, lines=tuple(sorted(lines)))
