"""Single cells that lie beyond anything else in their column, such as the year 2207. Other columns cannot hide them."""

import numpy as np

from knnviz.analysis.inspection.values import Values

# A value is extreme when its gap from the rest is over this much of their range,
EXTREME_GAP = 0.5
# and this many times the stretch that the next few rows cover. A long tail has wide gaps by nature.
_TAIL_GAP, _TAIL_ROWS = 4.0, 10
# At the high end, the same must hold of ratios, as incomes and prices thin out by ratio.
_TAIL_RATIO = 2.5
_FEWEST_ROWS, _MOST_EXTREME = 20, 10


def usual_range(values: Values) -> tuple[float, float]:
    """The lowest and the highest of a column's values that are not extreme."""
    if values.rows < _FEWEST_ROWS:
        return -np.inf, np.inf
    low, high = (float(end.distinct[_extremes_at_end(end)]) for end in values.from_both_ends)
    return low, high


def _extremes_at_end(end: Values) -> int:
    """How many of the values at this end are extreme."""
    most_rows = min(_MOST_EXTREME, 1 + end.rows // 100)
    most = min(int(np.searchsorted(np.cumsum(end.counts[:most_rows]), most_rows, "right")), len(end) - 2)
    return next((count for count in range(most, 0, -1) if _are_cut_off(end, count)), 0)


def _are_cut_off(end: Values, count: int) -> bool:
    rest, gap = end[count:], end.gap_after(count)
    value, edge = float(end.distinct[count - 1]), float(rest.distinct[0])
    is_only_negative = value < 0 <= edge
    if gap <= EXTREME_GAP * rest.span and not is_only_negative:
        return False
    tail = max(abs(rest.at_rank(min(_TAIL_ROWS, 2 + rest.rows // 20)) - edge), rest.edge_step)
    if gap <= _TAIL_GAP * tail:
        return False
    if value < edge or edge <= 0:
        return True
    return bool(np.log(value / edge) > _TAIL_RATIO * np.log(edge / (edge - tail) if edge > tail else 4))
