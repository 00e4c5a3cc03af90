"""CSV, TSV and savetxt text: tells the title, the header and the index from the weights."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from attnfig.data.readers import FORMATS, long_form, records
from attnfig.data.readers.base import SUM_TOLERANCE, Floats, LabeledMatrix, check_sides, short
from attnfig.data.readers.cells import QUOTE_IT, SPACES, Row, number, split
from attnfig.data.readers.text import mark_at, read_text
from attnfig.errors import Problem

_WHOLE = re.compile(r"\s*\d{1,18}\s*")
_MISSING = {"", "na", "n/a", "#n/a", "null", "none", "#div/0!", "#value!", "#num!", "#ref!"}
_SUMS = {"total", "totals", "sum", "summe", "gesamt", "somme", "suma", "σ", "合计"}
_MEANS = {"mean", "average", "avg"}
_UNNAMED = re.compile(r"Unnamed: 0(?:\.\d+)?")


class _Gap(str):
    """Stands in an empty cell, and passes for a weight while the table's parts are told apart."""


def read(path: Path) -> LabeledMatrix:
    reader = _Reader(path)
    n_assumed = len(reader.assumed)
    try:
        return reader.table()
    except Problem:
        # Empty cells also pad titles and margins, so they are masked only if the table needs that.
        del reader.assumed[n_assumed:]
        if reader.fill_gaps() and _is_pivot(table := reader.table(), reader.has_header):
            return table
        raise


def _is_pivot(table: LabeledMatrix, has_header: bool) -> bool:
    """Not if the one row with a gap is also the one that does not sum to 1, for then a weight is lost."""
    has_gap = np.isnan(table.values).any(axis=1)
    with np.errstate(all="ignore"):
        is_short = np.abs(np.nansum(table.values, axis=1) - 1) > SUM_TOLERANCE
    is_lost = len(table.values) > 1 and has_gap.sum() == 1 and np.array_equal(has_gap, is_short)
    return has_header and not is_lost


def _counts(cells: list[str]) -> tuple[int, int]:
    """How many cells are words, and how many are fractions. Whole numbers could be tokens or weights."""
    n_words = n_fractions = 0
    for cell in cells:
        value = number(cell)
        if value is None:
            n_words += cell.strip().lower() not in _MISSING
        elif math.isfinite(value):
            n_fractions += not _WHOLE.fullmatch(cell)
    return n_words, n_fractions


def _is_mostly_numbers(row: Row) -> bool:
    cells = row.cells[1:] or row.cells
    return 2 * sum(number(cell) is not None for cell in cells) > len(cells)


def _is_spoilt_row(row: Row) -> bool:
    """Whether a row with words in it is still more like weights than like a header."""
    n_weights = sum(0 < (number(cell) or 0) < 1 for cell in row.cells)
    n_missing = sum(cell.strip().lower() in _MISSING for cell in row.cells[1:])
    n_words = _counts(row.cells[1:])[0]
    return n_weights >= max(n_words, 1) or (n_missing > 0 and not n_words)


def _is_range(cells: list[str]) -> bool:
    return all(cell.strip() == str(position) for position, cell in enumerate(cells))


def _are_labels(cells: list[str], others: list[list[str]]) -> bool:
    """Whether a first row or column holds labels, given the cells that are weights in any case."""
    n_words, n_fractions = _counts(cells)
    if n_words or n_fractions:
        return n_words >= n_fractions
    if not all(_WHOLE.fullmatch(cell) for cell in cells) or all(int(cell.strip()) <= 1 for cell in cells):
        return False
    # Whole numbers above 1 are positions or tokens, unless the weights are such numbers too.
    values = [number(cell) or 0.0 for row in others[:20] for cell in row]
    if len(cells) > 2 and _is_range(cells) and any(value % 1 for value in values):
        return True
    return bool(values) and not any(value > 1.001 or value < 0 for value in values)


def _usual_width(rows: list[Row]) -> int:
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _is_total(label: str, lines: Sequence[Sequence[str]]) -> bool:
    """Whether each line ends in the sum of its other numbers, or in their mean if the label says so."""
    word = label.strip().lower().removeprefix("grand ").rstrip(":")
    if word not in _SUMS | _MEANS or not lines:
        return False
    for line in lines:
        parts = [value for cell in line[:-1] if (value := number(cell)) is not None]
        total = number(line[-1])
        # A label that looks like a number may come first.
        options = [sum(p) / (len(p) if word in _MEANS else 1) for p in (parts, parts[1:]) if p]
        tolerance = 0.0001 if word in _MEANS else 0.01
        if total is None or not any(math.isclose(total, x, rel_tol=0.02, abs_tol=tolerance) for x in options):
            return False
    return True


class _Reader:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.assumed: list[str] = []
        self.text = read_text(path, self.assumed)
        self.rows, self.separator = split(self.text)
        self.has_header = False

    def fill_gaps(self) -> bool:
        """Fills the empty cells below the first row, but for the labels' column. Whether there were any."""
        width, before = max((len(row.cells) for row in self.rows), default=0), self.rows
        self.rows = before[:1]
        for row in before[1:]:
            cells = row.cells[1:] + [""] * min(row.n_empty, width - len(row.cells))
            self.rows.append(Row(row.line, [row.cells[0], *(c if c.strip() else _Gap("0.0") for c in cells)]))
        return any(old.cells != new.cells for old, new in zip(before, self.rows, strict=True))

    def problem(self, message: str, row: Row, hint: str | None = None, cell: int = 0) -> Problem:
        line = self.text.split("\n")[row.line - 1]
        column = 0
        for position, text in enumerate(row.cells[: cell + 1]):
            column = max(line.find(text, column), column) + (len(text) if position < cell else 0)
        return Problem(message, mark_at(self.path, self.text, row.line, column + 1), hint)

    def table(self) -> LabeledMatrix:
        rows, comment = self.without_comments()
        has_names = bool(rows) and not _counts(rows[0].cells)[1]
        self.refuse_list(rows[0] if has_names else None, rows[has_names:])
        rows = self.without_row_numbers(rows)
        first = next((i for i, row in enumerate(rows) if _is_mostly_numbers(row)), None)
        if first is None:
            if len(rows) > 1:
                raise self.problem("the table has no row of numbers", rows[1], FORMATS)
            raise Problem("it holds no table of numbers", hint=FORMATS)
        margin = min(next(i for i, cell in enumerate(row.cells) if cell.strip()) for row in rows[first:])
        if margin and len(rows) > first + 1:
            rows = [Row(r.line, r.cells[margin:] if not any(r.cells[:margin]) else r.cells) for r in rows]
        width = _usual_width(rows[first:])
        header, body = self.header_and_body(rows, first, width)
        self.refuse_list(header, body)
        header, body = self.without_totals(header, body)
        width = _usual_width(body)
        has_index = self.has_index(header, body, width)
        check_sides(len(body), width - has_index)
        values = self.values(body, width, has_index, header)
        self.has_header = header is not None
        if header:
            self.refuse_positions(values, header, has_index)
        return LabeledMatrix(values, self.labels(header, comment, body, has_index), self.assumed)

    def without_comments(self) -> tuple[list[Row], Row | None]:
        """The other rows, and the comment just above the first of them."""
        numeric = [row for row in self.rows if _is_mostly_numbers(row)]
        plain = [row for row in numeric if not row.cells[0].startswith("#")]
        width = _usual_width(plain or numeric)
        has_words = any(number(row.cells[0]) is None for row in plain)
        rows: list[Row] = []
        comment = None
        for row in self.rows:
            start = row.cells[0]
            if not start.startswith("#") or start.lower() in _MISSING:
                is_comment = False
            elif re.match(r"#+ +\S", start) or len(row.cells) == 1:
                is_comment = not (re.match(r"##\w", start) and rows and has_words)  # A row that is cut off.
            elif _is_mostly_numbers(row):
                is_comment = start == "#" and not has_words and len(row.cells) != width
            elif self.separator == SPACES:
                is_comment = not re.match(r"##\w", start)
            else:
                is_comment = len(row.cells) not in (width, width - 1)
            if not is_comment:
                rows.append(row)
            elif not rows:
                comment = row
        return rows, comment

    def refuse_list(self, header: Row | None, body: list[Row]) -> None:
        rows = [row.cells for row in body[: long_form.SAMPLE]]
        names = header.cells if header else []
        if body and long_form.is_long(names, rows):
            hint = long_form.hint(records.of_rows(names, rows))
            raise self.problem(long_form.MESSAGE, header or body[0], hint)

    def without_row_numbers(self, rows: list[Row]) -> list[Row]:
        """pandas adds a column of them whenever it saves a table whose labels are not its index."""
        while len(rows) > 2 and all(len(row.cells) > 2 for row in rows):
            (corner, name, *_), body = rows[0].cells, rows[1:]
            if (corner and not _UNNAMED.fullmatch(corner)) or not _is_range([row.cells[0] for row in body]):
                break
            n_words, n_fractions = _counts([row.cells[1] for row in body])
            if not _UNNAMED.fullmatch(name) and (n_fractions or 2 * n_words <= len(body)):
                break
            rows = [Row(row.line, row.cells[1:]) for row in rows]
            self.assumed.append("a column of row numbers, which is left out")
        return rows

    def refuse_positions(self, values: Floats, header: Row, has_index: bool) -> None:
        """A second column of labels that are numbers would be drawn as weights."""
        for column in range(min(3, values.shape[1] - 1) if len(values) > 2 else 0):
            found, rest = values[:, column], values[:, column + 1 :]
            counts = found[0] in (0, 1) and np.array_equal(found, found[0] + np.arange(len(found)))
            if counts and rest.min() >= 0 and rest.max() <= 1 and (rest % 1).any():
                position = column + has_index
                message = f"column {position + 1} of the table counts the rows, so it holds no weights"
                hint = "only the first column may hold labels; remove the others"
                raise self.problem(message, header, hint, position)

    def without_totals(self, header: Row | None, body: list[Row]) -> tuple[Row | None, list[Row]]:
        """Drops a last row or column of sums. A token may be "total" too, so the label is not enough."""
        rows = [row.cells for row in body]
        if len(rows) > 2 and _is_total(rows[-1][0], [*zip(*rows, strict=False)][1:]):
            self.assumed.append(f"totals on line {body[-1].line}, which are left out")
            body = body[:-1]
        if header and len(header.cells) > 2 and _is_total(header.cells[-1], [row.cells for row in body]):
            self.assumed.append("totals in the last column, which are left out")
            return Row(header.line, header.cells[:-1]), [Row(row.line, row.cells[:-1]) for row in body]
        return header, body

    def header_and_body(self, rows: list[Row], first: int, width: int) -> tuple[Row | None, list[Row]]:
        above, body = rows[:first], rows[first:]
        while len(body) > 1 and len(body[0].cells) < width - 1 and not _counts(body[0].cells[1:])[1]:
            if not _counts(body[0].cells)[0] or (above and len(above[-1].cells) >= width - 1):
                break
            above.append(body.pop(0))  # A title with a number in it, such as "Layer 3".
        header = None
        if above and len(above[-1].cells) >= max(width - 1, min(width, 2)):
            if _is_spoilt_row(above[-1]):
                body.insert(0, above.pop())
                header = above.pop() if above and len(above[-1].cells) >= width - 1 else None
            else:
                header = above.pop()
        elif len(body) > 1 and self.is_numeric_header(body, width):
            header = body.pop(0)
        for row in above:
            n_cells = sum(bool(cell.strip()) for cell in row.cells)
            if n_cells > max(2, width / 2) and self.separator != SPACES:
                if header:
                    raise self.problem("the table has more than one header row", row, "keep only the tokens")
                message = f"the header has {n_cells} labels, but rows have {width} cells"
                raise self.problem(message, row, QUOTE_IT)
        if above:
            self.assumed.append(f"a title on line {', '.join(str(row.line) for row in above)}")
        return header, body

    def is_numeric_header(self, body: list[Row], width: int) -> bool:
        """Whether a first row that is mostly numbers holds tokens or positions."""
        cells, below = body[0].cells, [row.cells[0] for row in body[1:]]
        others = [row.cells[1:] for row in body[1:]]
        if cells[1:] == below and (not cells[0].strip() or _counts(cells[:1])[0]) and len(below) > 1:
            return True
        if len(cells) == width and not cells[0].strip():
            return not _counts(cells[1:])[1] or _are_labels(cells[1:], others)
        if cells == ["0", "1"] and width == 2 and len(below) == 2:
            hint = "write tokens in the header, or save the table without one"
            raise self.problem("this row could be a header of positions or a row of weights", body[0], hint)
        has_corner = len(cells) == width and _are_labels(below, others)
        return _are_labels(cells[has_corner:], others)

    def has_index(self, header: Row | None, body: list[Row], width: int) -> bool:
        if width == 1:
            return False
        column = [row.cells[0] for row in body]
        if header and (not header.cells[0].strip() or header.cells[1:] == column):
            return True
        if header and len(header.cells) == width - 1 and not _counts(column)[1]:
            return True
        return _are_labels(column, [row.cells[1:] for row in body])

    def values(self, body: list[Row], width: int, has_index: bool, header: Row | None) -> Floats:
        self.check_commas(body, has_index)
        values = np.empty((len(body), width - has_index))
        for position, row in enumerate(body):
            if len(row.cells) != width:
                hint = "fill empty cells with 0, and remove what is not a row of weights"
                if len(row.cells) > width:
                    hint = QUOTE_IT
                elif row is body[-1]:
                    hint = f"the file may be cut off; if not, {hint}"
                message = f"this row has {len(row.cells)} cell{'s' * (len(row.cells) > 1)}"
                raise self.problem(f"{message}, but the others have {width}", row, hint)
            found = [number(cell) for cell in row.cells[has_index:]]
            for column, value in enumerate(found):
                if value is None or math.isnan(value) or value == math.inf:
                    cell = row.cells[column + has_index].strip()
                    what = f'is "{short(cell)}", which is not a finite number' if cell else "is empty"
                    hint = "give it a weight; under a header, the cells of masked keys may be empty"
                    others = [other.cells[column + has_index] for other in body if len(other.cells) == width]
                    if 2 * _counts(others)[0] > len(others) > 1:
                        message = f"column {column + has_index + 1} of the table holds text"
                        hint = "only the first column may hold tokens; move or remove this one"
                        raise self.problem(message, row, hint, column + has_index)
                    message = f"the weight in row {position}, column {column} {what}"
                    raise self.problem(message, row, hint, column + has_index)
            values[position] = found
            values[position, [isinstance(cell, _Gap) for cell in row.cells[has_index:]]] = math.nan
        if header and len(header.cells) not in (width, width - has_index):
            n_labels = len(header.cells) - (not header.cells[0].strip())
            message = f"the header has {n_labels} labels for {width - has_index} columns of weights"
            raise self.problem(message, header, QUOTE_IT)
        return values

    def check_commas(self, body: list[Row], has_index: bool) -> None:
        """Refuses commas that could be read in two ways."""
        cells = [row.cells[has_index:] for row in body]
        if self.separator == "," and all(_WHOLE.fullmatch(cell) for row in cells for cell in row):
            pairs = [pair for row in cells for pair in pairwise(row) if len(pair[1]) > 1]
            if pairs and all(whole in ("0", "1") for whole, _ in pairs):
                hint = "save the table with semicolons between cells, or with decimal points"
                raise self.problem("commas seem to part both the cells and the decimals", body[0], hint)
        if "%" in self.text and any("%" in cell for cell in cells[0]):
            self.assumed.append("percentages, divided by 100")
        for row in body:
            for position, cell in enumerate(row.cells[has_index:], has_index):
                is_unclear = "," in cell and re.fullmatch(r"\s*-?[1-9]\d{0,2},\d{3}\s*", cell)
                if is_unclear and any("." in other for line in cells for other in line):
                    message = f'"{cell}" could have a decimal comma or a thousands separator'
                    raise self.problem(message, row, "write every number with a decimal point", position)

    def labels(
        self, header: Row | None, comment: Row | None, body: list[Row], has_index: bool
    ) -> dict[str, list[str]]:
        n_columns = len(body[0].cells) - has_index
        labels = {}
        if header:
            labels["header"] = header.cells[-n_columns:]
            self.assumed.append(f"a header on line {header.line}")
        elif comment:
            words = [comment.cells[0][1:].lstrip(), *comment.cells[1:]]
            words = words if words[0] else words[1:]
            if len(words) == n_columns and self.separator != SPACES:
                labels["header"] = words
                self.assumed.append(f"a header in the comment on line {comment.line}")
            elif len(words) == n_columns:
                # Any sentence of that many words would look the same.
                labels["comment"] = words
                remedy = "`tokens: {array: comment}` takes them"
                self.assumed.append(f"no tokens on line {comment.line} ({remedy})")
        if has_index:
            labels["index"] = [row.cells[0] for row in body]
            self.assumed.append("labels in the first column")
        if any(cell != cell.strip() for row in body for cell in row.cells[has_index:]):
            labels = {name: [label.strip() or label for label in found] for name, found in labels.items()}
        columns, index = labels.get("header", []), labels.get("index", [])
        if 1 < len(index) < len(columns) and columns[: len(index)] == index and not _is_range(index):
            self.assumed.append(f"that the file is whole, though only {len(index)} of its tokens have a row")
        # pandas renames a repeated column when it reads a table: the second "the" becomes "the.1".
        if len(columns) == len(index) > 0 and all(
            column == label or re.fullmatch(rf"{re.escape(label)}\.\d+", column)
            for column, label in zip(columns, index, strict=True)
        ):
            labels["header"] = index
        return {name: found for name, found in labels.items() if not _is_range(found)}
