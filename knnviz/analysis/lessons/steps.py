"""KNN in plain NumPy. The lines that the page shows are the lines that are run."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from knnviz.analysis.lessons.exercise import Exercise
from knnviz.analysis.lessons.fitting import search
from knnviz.engine.search.index import require_k
from knnviz.engine.votes import split_ties
from knnviz.errors import InputError

# These start from X, y, classes, k and the chosen row i.
CODE = {
    "points": "n, columns = X.shape",
    "shapes": "a, b = X[:, np.newaxis, :], X[np.newaxis, :, :]",
    "differences": "differences = a - b",
    "squares": "squares = differences ** 2",
    "sums": "sums = squares.sum(axis=-1)",
    "roots": "distances = np.sqrt(sums)",
    "matrix": "from_i = distances[i]",
    "argsort": "order = np.argsort(distances, axis=1)",
    "others": "others = order[order != np.arange(n)[:, np.newaxis]].reshape(n, n - 1)",
    "nearest": "nearest = others[:, :k]",
    "vote": (
        "votes = y[nearest[i], np.newaxis] == classes\n"
        "shares = votes.sum(axis=0) / k; winner = classes[shares.argmax()]"
    ),
    "argpartition": "unsorted = np.argpartition(distances, k, axis=1)[:, :k + 1]",
    "lazy": "query = X.mean(axis=0); from_query = np.sqrt(((X - query) ** 2).sum(axis=1))",
}
# The classic lines leave ties to chance, so these stand in where distances tie.
_TIED_ARGSORT = (
    "rank = (distances[:, np.newaxis, :] < distances[:, :, np.newaxis] * (1 - 1e-9)).sum(axis=-1)\n"
    'order = np.argsort(rank, axis=1, kind="stable")'
)
_TIED_VOTE = (
    "r = rank[i, others[i]]; inside, tied = r < r[k - 1], r == r[k - 1]\n"
    "weight = inside + tied * (k - inside.sum()) / tied.sum()\n"
    "votes = weight[:, np.newaxis] * (y[others[i], np.newaxis] == classes)\n"
    "shares = votes.sum(axis=0) / k; winner = classes[shares.round(9).argmax()]"
)


@dataclass(frozen=True, eq=False)
class Working:
    """The code of each step, and every variable that it left."""

    exercise: Exercise
    row: int
    k: int
    code: dict[str, str]
    variables: dict[str, Any]
    has_ties: bool
    shares_votes: bool  # whether the chosen row has a tie at the k-th place

    def __getitem__(self, name: str) -> Any:
        return self.variables[name]

    @property
    def voters(self) -> np.ndarray:
        return self["others"][self.row, : np.count_nonzero(self["votes"].sum(axis=1))]

    @property
    def tied_vote(self) -> bool:
        return np.isclose(self["shares"], self["shares"].max()).sum() > 1


def work_through(exercise: Exercise, row: int, k: int) -> Working:
    """Run every step. A row whose class is unknown cannot vote, so it is always the chosen one."""
    X, n = exercise.X, len(exercise.X)
    row = row if exercise.asked is None else exercise.asked
    require_k(k, n, others=True)
    if not 0 <= row < n:
        raise InputError(f"There is no row {row}. Choose a row from 0 to {n - 1}.")
    neighbors = search(X, None, X, n - 1, own=np.arange(n))
    has_ties = bool(neighbors.tied.any())
    shares_votes = bool(split_ties(neighbors)[row, k - 1])
    code = CODE | ({"argsort": _TIED_ARGSORT} if has_ties else {})
    code |= {"vote": _TIED_VOTE} if shares_votes else {}
    variables = _run(code, X=X, y=exercise.y, classes=exercise.classes, k=k, i=row)
    if has_ties:
        _require_plain_ties(variables, neighbors.rows, neighbors.tied)
    return Working(exercise, row, k, code, variables, has_ties, shares_votes)


def _run(code: dict[str, str], **variables: Any) -> dict[str, Any]:
    for lines in code.values():
        exec(lines, {"np": np}, variables)  # Only the constants above: what is typed in is only ever data.
    return variables


def _require_plain_ties(variables: dict[str, Any], rows: np.ndarray, tied: np.ndarray) -> None:
    """Where a ties with b and b with c, but a not with c, no short line groups them as the engine does."""
    ranks = np.take_along_axis(variables["rank"], variables["others"], axis=1)
    differs = (variables["others"] != rows).any(axis=1) | ((np.diff(ranks) == 0) != tied[:, 1:]).any(axis=1)
    if differs.any():
        raise InputError(
            f"Row {differs.argmax()} is so far from the rest that its distances differ only in the ninth "
            "digit. Move it closer."
        )
