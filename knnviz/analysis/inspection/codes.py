"""Numbers that stand for a missing value, such as -999, or 0 among blood pressures."""

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from scipy.special import bdtrc

from knnviz.analysis.inspection.values import Values
from knnviz.text import cell_text

# A zero is impossible where the other values lie this many robust standard deviations above it,
IMPOSSIBLE_ZERO = 3.5
# and no more than this share of the rows hold it. More often than that, it means "none".
_MOST_ZEROS = 0.25
_FEWEST_ROWS, _FEWEST_DISTINCT = 20, 8
_IQR_TO_SIGMA = 1.349
_LONG_CODE = re.compile(r"-?(9+[6-9](\.9+)?|9\.9+|77+|88+)")
_SHORT_CODE = re.compile(r"-[1-9]|9")
_NEGATIVE_NINES = (-99.0, -999.0, -9999.0, -99999.0, -99.9, -999.9)
_MOST_AT_AN_END = 3


def find_codes(
    numbers: Mapping[int, np.ndarray], values: Mapping[int, Values], categories: Sequence[np.ndarray]
) -> dict[int, list[float]]:
    """The codes of each numeric column. `categories` are the other columns, coded with 0 for missing."""
    codes = {column: set(_by_itself(values[column])) for column in numbers}
    established = set().union(*codes.values())
    for column in numbers:
        codes[column] |= {code for code in established if _is_out_of_place(values[column], code)}
    for column in _impossible_zeros(numbers, values, categories):
        codes[column].add(0.0)
    return {column: sorted(found) for column, found in codes.items() if found}


def _by_itself(values: Values) -> Iterator[float]:
    """The codes that one column shows without help from the others."""
    for end in values.from_both_ends:
        while count := _codes_at_end(end):
            yield from end.distinct[:count].tolist()
            end = end[count:]
    yield from (code for code in _NEGATIVE_NINES if _is_spike(values, code, 5))


def _codes_at_end(end: Values) -> int:
    """How many of the values at this end are codes."""
    texts = [
        cell_text(value) for value in end.distinct[: min(_MOST_AT_AN_END, max(len(end) - 2, 0))].tolist()
    ]
    for count, text in enumerate(texts, 1):
        is_long = bool(_LONG_CODE.fullmatch(text))
        if not (is_long or _SHORT_CODE.fullmatch(text)):
            break
        if _are_only_negatives(end, count, is_long) or _are_cut_off(end, count, is_long):
            return count
    return int(len(end) > 5 and end.counts[0] > 2 and end.distinct[0] != 0 and _is_far_out(end))


def _are_only_negatives(end: Values, count: int, is_long: bool) -> bool:
    rest = end[count:]
    if not end.distinct[count - 1] < 0 <= rest.distinct[0]:
        return False
    # -1 may just be the next step down from 0, as on a thermometer or a scale from -1 to 1.
    is_commonest = len(rest) >= _FEWEST_DISTINCT and end.counts[:count].max() > 3 * rest.edge_count
    return is_long or is_commonest or end.gap_after(count) > 2 * rest.edge_step or rest.span > 200


def _are_cut_off(end: Values, count: int, is_long: bool) -> bool:
    rest, gap, rows = end[count:], end.gap_after(count), end[:count].rows
    if gap <= 3 * rest.edge_step:
        return False
    if not is_long:
        return abs(end.distinct[0]) == 9 and rows > 1 and gap >= rest.span
    is_outermost = abs(end.distinct[0]) > abs(rest.distinct[0])  # 999 at the low end may well be a price.
    return gap > rest.span or (is_outermost and rows >= 3 * rest.edge_count)


def _is_far_out(end: Values) -> bool:
    """Whether a recurring value of any look is out of all proportion, or the only negative."""
    rest, gap = end[1:], end.gap_after(1)
    is_only_negative = end.distinct[0] < 0 <= rest.distinct[0] and end.distinct[0] % 1 == 0
    is_odd = gap > 10 * rest.edge_step or (end.distinct[0] <= -10 and end.counts[0] >= 3 * rest.edge_count)
    return gap > 3 * rest.span or (is_only_negative and is_odd)


def _is_spike(values: Values, value: float, times: float) -> bool:
    """Whether a value is this many times as common as any of those around it."""
    at = int(np.searchsorted(values.distinct, value))
    if len(values) < _FEWEST_DISTINCT or at == len(values) or values.distinct[at] != value:
        return False
    around = np.r_[values.counts[max(at - 5, 0) : at], values.counts[at + 1 : at + 6]]
    return bool(values.counts[at] >= times * around.max())


def _is_out_of_place(values: Values, code: float) -> bool:
    """Whether another column's code is odd enough in this one to be a code here too."""
    if len(values) < 3:
        return False
    if values.distinct[0] == code < 0 <= values.distinct[1]:
        return True
    if abs(code) < 10:
        return False
    ends = (end for end in values.from_both_ends if end.distinct[0] == code)
    return any(end.gap_after(1) > 3 * end[1:].edge_step for end in ends) or (
        abs(code) > 900 and _is_spike(values, code, 3)
    )


def _impossible_zeros(
    numbers: Mapping[int, np.ndarray], values: Mapping[int, Values], categories: Sequence[np.ndarray]
) -> list[int]:
    apart = [column for column in numbers if _has_zero_apart(values[column])]
    found = [column for column in apart if _is_far_from_zero(values[column])]
    if not found:
        return []
    others = [*(numbers[column] for column in numbers if column not in apart), *categories]
    found = [column for column in found if not _means_none(numbers[column] == 0, others)]
    # What was not measured is often missing from several columns of a row at once.
    lacking = [numbers[column] == 0 for column in found]
    return [
        column
        for column in apart
        if column in found or any(_goes_with(numbers[column] == 0, rows) for rows in lacking)
    ]


def _has_zero_apart(values: Values) -> bool:
    measured = values[values.distinct >= 0]
    if len(measured) <= _FEWEST_DISTINCT or measured.distinct[0] != 0 or len(values) - len(measured) > 1:
        return False
    rest = measured[1:]
    return rest.rows >= _FEWEST_ROWS and measured.gap_after(1) > 3 * rest.edge_step


def _is_far_from_zero(values: Values) -> bool:
    rest = values[values.distinct > 0]
    low, median, high = (rest.at_rank(share * (rest.rows - 1)) for share in (0.25, 0.5, 0.75))
    is_rare = values.counts[values.distinct == 0].sum() <= _MOST_ZEROS * values.rows
    is_clear = rest.at_rank(rest.rows / 100) > median / 3 and rest.distinct[0] > median / 10
    return bool(is_rare and is_clear and median >= IMPOSSIBLE_ZERO * (high - low) / _IQR_TO_SIGMA)


def _means_none(is_zero: np.ndarray, others: Sequence[np.ndarray]) -> bool:
    """Whether another column marks just the same rows, as "no garage" does those without a garage area."""
    if is_zero.sum() < 3:
        return False
    first = is_zero.argmax()
    marks = (np.isnan(other) if np.isnan(other[first]) else other == other[first] for other in others)
    return any(np.array_equal(marked, is_zero) for marked in marks)


def _goes_with(is_zero: np.ndarray, lacking: np.ndarray) -> bool:
    """Whether nearly all the rows that lack another value have a zero here, and not by chance."""
    both, rows = int((is_zero & lacking).sum()), int(lacking.sum())
    return both >= max(5, 0.8 * rows) and bdtrc(both - 1, rows, is_zero.mean()) < 1e-4
