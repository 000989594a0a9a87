"""What is said at each step of the first lesson."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from knnviz.analysis.lessons.steps import Working
from knnviz.text import counted


@dataclass(frozen=True)
class Step:
    title: str
    sentences: Callable[[Working], list[str]]


def _listed(items: Iterable[object]) -> str:
    *rest, last = map(str, items)
    return f"{', '.join(rest)} and {last}" if rest else last


def _rows(rows: np.ndarray) -> str:
    return f"row{'s' if len(rows) > 1 else ''} {_listed(rows)}"


def _pair(working: Working) -> tuple[int, int]:
    """The chosen row and its nearest, which the arithmetic follows from step to step."""
    return working.row, int(working["others"][working.row, 0])


def _numbers(values: np.ndarray) -> list[str]:
    return [f"{value:.3g}" if abs(value) < 1000 else f"{value:,.0f}" for value in np.atleast_1d(values)]


def _points(working: Working) -> list[str]:
    return [
        f"Which class do the neighbours of row {working.row} vote for?",
        f"X holds {working['n']} points of {counted(working['columns'], 'column')}, and y their classes.",
        "Press Next to find out" + (", or click another point." if working.exercise.asked is None else "."),
    ]


def _shapes(working: Working) -> list[str]:
    return [
        f"The same points twice: a runs down, {working['a'].shape}, and b runs across, {working['b'].shape}.",
        "NumPy repeats an axis of length 1 to match the other array. This is broadcasting: every point "
        "will meet every point, without a loop.",
    ]


def _differences(working: Working) -> list[str]:
    row, other = pair = _pair(working)
    return [
        f"One subtraction compares all {working['n'] ** 2} pairs, in shape {working['differences'].shape}.",
        f"The last axis has a difference for each column. Row {row} minus row {other} is "
        f"({', '.join(_numbers(working['differences'][pair]))}).",
    ]


def _squares(working: Working) -> list[str]:
    row, other = pair = _pair(working)
    return [
        "Squaring removes the signs, and makes large differences count for more.",
        f"Rows {row} and {other} now have ({', '.join(_numbers(working['squares'][pair]))}).",
    ]


def _sums(working: Working) -> list[str]:
    row, other = pair = _pair(working)
    return [
        "Adding along the last axis leaves one number for each pair: its squared distance.",
        f"For rows {row} and {other} it is {_numbers(working['sums'][pair])[0]}.",
    ]


def _roots(working: Working) -> list[str]:
    row, other = pair = _pair(working)
    return [
        "The square root gives the straight-line distance, by Pythagoras.",
        f"Row {row} is {_numbers(working['distances'][pair])[0]} from row {other}.",
        "Roots never change the order, so a search can skip them until the end.",
    ]


def _matrix(working: Working) -> list[str]:
    return [
        "The distance matrix as a heat map: the bluer, the nearer.",
        "It is symmetric, with 0 on the diagonal.",
        f"With i = {working.row}, the lit row holds the distances from row {working.row} to all the points.",
    ]


def _argsort(working: Working) -> list[str]:
    return [
        "argsort lists row numbers, not distances, from nearest to farthest.",
        "Some distances tie here, so the first line gives equal ranks to those that differ only by "
        "rounding, and a stable sort puts them in row order."
        if working.has_ties
        else "",
        "The blue cells are each row itself, at distance 0.",
    ]


def _others(working: Working) -> list[str]:
    late = np.flatnonzero(working["order"][:, 0] != np.arange(working["n"]))
    return [
        "A point is not its own neighbour, so drop it.",
        "Drop it by its number, not by cutting off the first column: a duplicate is also at distance 0, "
        "and can "
        "come first" + (f", as it does for {_rows(late)}." if len(late) else "."),
    ]


def _nearest(working: Working) -> list[str]:
    row, k = working.row, working.k
    rows = working["nearest"][row]
    return [
        f"The {f'{k} nearest to row {row} are' if k > 1 else f'nearest to row {row} is'} {_rows(rows)}.",
        f"No neighbour is farther than {_numbers(working['distances'][row, rows[-1]])[0]}.",
        f"The list cuts through a tie, leaving out {_rows(working.voters[k:])}; the vote will not."
        if working.shares_votes
        else "One sort serves every k: a larger k only keeps more columns.",
    ]


def _vote(working: Working) -> list[str]:
    winner, share, k = working["winner"], working["shares"].max(), working.k
    tally = f"{round(share * k, 2):g} of {counted(k, 'vote')}"
    return [
        f"The vote is level, and {winner} wins by sorting first, with {tally}."
        if working.tied_vote
        else f"Row {working.row} is predicted to be {winner}, with {tally}: {share:.0%}.",
        f"As {_rows(working['others'][working.row][working['tied']])} tie at the edge, they share the votes "
        "that are left."
        if working.shares_votes
        else "The sum runs over the neighbours r, and I is 1 where r has class j, otherwise 0.",
        "argmax gives the winning class; max would give only its share.",
        f"Row {working.row} is labelled {working['y'][working.row]}."
        if working.exercise.asked is None
        else "",
    ]


def _argpartition(working: Working) -> list[str]:
    late = np.flatnonzero(working["unsorted"][:, 0] != np.arange(working["n"]))
    return [
        f"argpartition finds the {working.k + 1} smallest of each row without a full sort, "
        "and promises no order.",
        "It takes about n steps a row, not n log n. But the row itself need not come first, "
        "so cutting off column 0 is wrong.",
        f"Here that would fail for {_rows(late)}." if len(late) else "Here it would work, but only by luck.",
        "Among tied rows, any may be picked." if working.has_ties else "",
    ]


def _lazy(working: Working) -> list[str]:
    return [
        "KNN is lazy: there is no training, only keeping X and y.",
        f"All the cost comes at query time. The star, a new point, needs {len(working['from_query'])} "
        "distances, one for each stored row, and so does the next. Trees can skip many of them, but the "
        "rows must still be kept.",
    ]


STEPS = {
    "points": Step("Points", _points),
    "shapes": Step("Shapes", _shapes),
    "differences": Step("Differences", _differences),
    "squares": Step("Squares", _squares),
    "sums": Step("Sums", _sums),
    "roots": Step("Roots", _roots),
    "matrix": Step("Heat map", _matrix),
    "argsort": Step("argsort", _argsort),
    "others": Step("Drop itself", _others),
    "nearest": Step("k nearest", _nearest),
    "vote": Step("Vote", _vote),
    "argpartition": Step("argpartition", _argpartition),
    "lazy": Step("Lazy", _lazy),
}
