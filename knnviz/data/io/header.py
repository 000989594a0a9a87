"""Where a table starts, and whether it starts with names. Works on the first rows, as lists of text."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from knnviz.data.io.numbers import MISSING, PLACEHOLDERS

Row = Sequence[str]

_FIGURE = re.compile(r"[-+\u2212(]?[$€£¥₩₹]? ?-?[.,]?\d[\d.,'\s]*([eE][-+]?\d+)?\s?[%$€£)-]?")
_MOST_TITLE_ROWS = 30
_MOST_HEADER_ROWS = 5
_TYPE_NAMES = ("c", "d", "s", "t", "continuous", "discrete", "string", "time")


def is_figure(cell: str) -> bool:
    return _FIGURE.fullmatch(cell) is not None


def is_word(cell: str) -> bool:
    return cell not in MISSING and cell.lower() not in PLACEHOLDERS and not is_figure(cell)


def number_columns(rows: Sequence[Row]) -> list[int]:
    """The positions of the columns that mostly hold numbers, judged away from the top."""
    lower = zip(*rows[len(rows) // 2 :][:20], strict=True)
    return [i for i, cells in enumerate(lower) if _has_more_figures(Counter(cells))]


def _has_more_figures(cells: Counter[str]) -> bool:
    return sum(rows if is_figure(cell) else -rows * is_word(cell) for cell, rows in cells.items()) > 0


def count_titles(rows: Sequence[Row], after_blank: Sequence[bool]) -> int:
    """How many rows stand above the table. Only a lone text is given up without a header below it."""
    sizes = [sum(map(bool, row)) for row in rows]
    widest = max(sizes)
    sparse = next(i for i, size in enumerate(sizes) if 2 * size > widest or _lacks_only_corner(rows[i]))
    for start in range(min(_MOST_TITLE_ROWS, len(rows) - 2), 0, -1):
        set_apart = after_blank[start] and sizes[start] >= max(widest - 1, *sizes[:start])
        if (set_apart and _names_numbers(rows[start:]) and rows[start] != rows[0]) or (
            start == sparse and has_header(rows[start:])
        ):
            return start
    lone = next(i for i, size in enumerate(sizes) if i == sparse or size > 1 or not is_word(max(rows[i])))
    return lone if widest > 2 else 0


def has_header(rows: Sequence[Row]) -> bool:
    first, body = rows[0], rows[1:]
    if not body:
        return not any(map(is_figure, first))
    if _names_numbers(rows):
        return True
    if any(is_figure(first[i]) for i in number_columns(rows)):
        return False
    # Among text alone, a value comes again further down and a name does not.
    recurring = sum(
        any(row[i] == cell for row in body if row != first) for i, cell in enumerate(first) if cell
    )
    return 2 * recurring < sum(map(bool, first))


def count_header_rows(rows: Sequence[Row]) -> int:
    """The first row, and those under it that hold units, types, questions or the lower parts of the names."""
    numeric = number_columns(rows)
    counts = [Counter(cells) for cells in zip(*rows[1:], strict=True)]
    repeating = [
        i for i, count in enumerate(counts) if i not in numeric and 4 * len(count) <= len(rows) >= 20
    ]
    depth = 1
    while depth < min(_MOST_HEADER_ROWS, len(rows) - 2) and _is_heading(rows, depth, numeric, repeating):
        depth += 1
    return depth


def _is_heading(rows: Sequence[Row], at: int, numeric: list[int], repeating: list[int]) -> bool:
    """Whether a row has words where numbers stand below it, and values of its own where values repeat."""
    row, body = rows[at], rows[min(_MOST_HEADER_ROWS, max(at + 1, len(rows) - 2)) :]
    if at == 1 and _lists_types(row) and not any(map(_lists_types, body)):
        return True
    # A word that also stands among the numbers further down is a value, such as "unknown".
    labels = [row[i] for i in numeric if is_word(row[i]) and all(row[i] != other[i] for other in body)]
    figures = sum(is_figure(row[i]) for i in numeric)
    texts = [i for i, cell in enumerate(row) if cell and i not in numeric]
    if figures or any(row[i] == other[i] for i in texts for other in body):
        return False
    if at > 1 and _lists_types(rows[at - 1]):  # Orange's third row, which is mostly empty.
        return True
    only_units = not texts and len(row) > 2
    if labels and (only_units or any(label[0] in "([" for label in labels)):
        return True
    own_values = sum(is_word(row[i]) for i in repeating)
    return len(labels) + own_values > 1 and 2 * len(labels) >= len(numeric) and own_values == len(repeating)


def _lists_types(row: Row) -> bool:
    """Orange's second row gives each column's type, or else lists its values."""
    types = sum(cell in _TYPE_NAMES for cell in row)
    return types > 1 and all(cell in _TYPE_NAMES or " " in cell for cell in row if cell)


def join_names(header: Sequence[Row]) -> list[str]:
    """The names that several rows give. Rows below the first are left out if they only describe the columns."""
    first = header[0]
    is_complete = all(first) and len(set(first)) == len(first)
    if len(header) > 1 and (_lists_types(header[1]) or (is_complete and len(header) > 2)):
        header = header[:1]
    parts = ([cell for cell in dict.fromkeys(cells) if cell != "-"] for cells in zip(*header, strict=True))
    return [" ".join(" ".join(cells).split()) for cells in parts]


def _lacks_only_corner(row: Row) -> bool:
    return not row[0] and all(row[1:])


def _names_numbers(rows: Sequence[Row]) -> bool:
    """Whether the first row has words, years or a count where the rows below have measurements."""
    first, numeric = rows[0], number_columns(rows)
    words = sum(is_word(first[i]) and sum(row[i] == first[i] for row in rows) < 3 for i in numeric)
    figures = [i for i in numeric if is_figure(first[i])]
    if words >= max(len(figures), 1):
        return True
    if len(figures) < 2 or not all(re.fullmatch(r"\d{1,9}(\.\d+)?", first[i]) for i in figures):
        return words > 1
    below = [row[i] for row in rows[1:20] for i in figures if row[i]]
    return words > 1 or _is_axis([float(first[i]) for i in figures], below, labelled=words > 0)


def _is_axis(marks: list[float], below: list[str], labelled: bool) -> bool:
    """Whether numbers in a row are years, wavelengths or the positions that pandas writes as names."""
    steps = {round(after - before, 6) for before, after in pairwise(marks)}
    if min(steps) <= 0 <= max(steps):
        return False
    if all(mark.is_integer() and 1800 <= mark <= 2100 for mark in marks):
        return 2 * sum(bool(re.fullmatch(r"(18|19|20)\d\d", cell)) for cell in below) < max(len(below), 1)
    if len(steps) > 1:
        return labelled and len(marks) > 5
    fractions_below = not all(cell.isdigit() for cell in below)
    return labelled or (fractions_below and (len(marks) > 4 or (marks[0] == 0 and steps == {1})))
