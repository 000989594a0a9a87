"""Which columns stay out of the distance unless someone asks for them."""

import re
from collections import Counter

import numpy as np

from knnviz.data.dataset import Role
from knnviz.data.io.names import says_code, says_identifier, says_numbered, words
from knnviz.data.io.records import Column

# A role other than feature, and the reason for it.
Exclusion = tuple[Role, str]

# Each category becomes a column, and with more than this few rows share one.
MOST_CATEGORIES = 100
COUNTER = "it counts the rows"

_ROW_WORDS = {"index", "idx", "row", "rownames", "unnamed", "no", "nr", "serial", "key", "번호"}
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"(\w{3,9},? )?("
    r"\d{4}([-/.]) ?\d\d?\3 ?\d\d?|\d\d?([-/.])\d\d?\4\d{2,4}|\d{4}[-/](0\d|1[0-2])|\d\d?:\d\d|\d{4}년.*"
    rf"|\d\d?[- ]?{_MONTH}[-, ]*\d{{2,4}}|{_MONTH}[- ]\d[\d, ]+"
    r")\.?([T :,].*)?",
    re.IGNORECASE,
)


def exclusion(column: Column, first: bool) -> Exclusion | None:
    """Why a column is no feature, or None if it is one."""
    if not column.present:
        return "ignored", "it is empty"
    if column.width:
        return None
    if _holds_dates(column):
        return "ignored", "it holds dates or times"
    if says_identifier(column.name) and _mostly_distinct(column):
        return "identifier", "its name says so"
    if column.numeric:
        return _number_exclusion(column, first) if column.is_integer else None
    return _text_exclusion(column)


def _mostly_distinct(column: Column) -> bool:
    return 2 * column.distinct > column.present


def _holds_dates(column: Column) -> bool:
    if column.numeric:
        # Seconds since 1970, 20240131 and a spreadsheet's day numbers are all large; durations seldom are.
        named = {"date", "datetime", "timestamp"} & set(words(column.name))
        return bool(named) and column.values.min() > 10_000
    if column.values.dtype.kind in "mM":
        return True
    counts = column.first_counts
    if counts.total() < 10:
        counts = Counter(column.values.dropna().head(50))
    sample = counts.most_common(50)
    dates = sum(rows for value, rows in sample if _DATE.fullmatch(str(value)[:60]))
    return dates >= 0.8 * sum(rows for _, rows in sample)


def _number_exclusion(column: Column, first: bool) -> Exclusion | None:
    if says_code(column.name) and column.distinct > 2:
        return "ignored", "its numbers are codes, not amounts"
    if _counts_rows(column, first):
        return "identifier", COUNTER
    parts = words(column.name)
    if (parts[0] in _ROW_WORDS and (len(parts) == 1 or parts[0] == "unnamed")) and _mostly_distinct(column):
        return "identifier", COUNTER
    if column.present >= 20 and column.distinct >= 0.98 * column.present and says_numbered(column.name):
        return "identifier", "its name says so"
    # Sample numbers can repeat, so without a name their length has to give them away.
    hinted = not column.named or says_numbered(column.name)
    if hinted and column.distinct > 0.8 * column.present and (middle := column.values.median()) >= 100_000:
        are_close = (
            np.ptp(column.values.quantile([0.25, 0.75]).to_numpy()) < 0.05 * middle
        )  # As no prices are.
        if first or column.named or are_close:
            return "identifier", "it holds long numbers that seldom repeat"
    return None


def _counts_rows(column: Column, first: bool) -> bool:
    """Whether the numbers run 1, 2, 3, or did before the rows were filtered, or shuffled."""
    if 2 * len(column.first_counts) < column.first_counts.total():
        return False
    numbers = column.values.dropna().to_numpy(float)
    rows, span = len(numbers), numbers.max() - numbers.min() + 1
    if rows < 4 or span < rows:
        return False
    steps = np.diff(numbers)
    if (steps == 1).all():
        return rows >= 10 or (first and numbers[0] in (0, 1))
    dense = span <= (3 if first else 1) * rows or (span <= 5 * rows and bool((steps > 0).all()))
    return rows >= 20 and dense and column.distinct >= 0.99 * rows


def _text_exclusion(column: Column) -> Exclusion | None:
    all_differ = column.distinct == column.present == len(column.values) > 3
    if all_differ or (column.distinct > 15 and _mostly_distinct(column)):
        if column.values.dropna().head(200).astype("str").str.len().mean() > 50:
            return "ignored", "it holds free text"
        complete = column.present >= 0.9 * len(column.values)
        return "identifier" if complete else "ignored", "most of its values occur only once"
    if column.distinct > MOST_CATEGORIES:
        return "ignored", f"it has {column.distinct:,} different values"
    return None
