"""An additive model: a broken line for each numeric column and a value for each category, by ridge regression."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

_BENDS, _MOST_TERMS = 5, 1000
_PENALTIES = np.geomspace(0.03, 3e4, 13)


class AdditiveModel:
    """Fitted to centred `responses` (rows, outputs). The first `numeric` prepared columns are numbers."""

    def __init__(
        self, prepared: np.ndarray, sources: np.ndarray, numeric: int, responses: np.ndarray
    ) -> None:
        self._count = sources.max() + 1
        self._columns, self._starts, self._ends = _ramps(prepared, numeric, responses)
        self._owners = sources[self._columns]
        # A column as a whole keeps its own unit. A piece of one runs from 0 to 1.
        lengths = self._ends - self._starts
        is_piece = np.arange(len(lengths)) >= min(prepared.shape[1], _MOST_TERMS)
        terms = self._terms(prepared)
        self._means = terms.mean(axis=0)
        terms -= self._means
        # The second fit shrinks less those columns that mattered in the first.
        plain = scales = 1 / np.where(is_piece, lengths, 1)
        for _ in range(2):
            coefficients, self.left_out = _ridge(terms * scales, responses)
            self._coefficients = coefficients * scales[:, None]
            sizes = np.sqrt(np.square(self._effects(terms)).sum(axis=2).mean(axis=0))
            self.effect_sizes = sizes / (np.sqrt(np.square(sizes).mean()) or 1)
            scales = plain * np.sqrt(self.effect_sizes[self._owners] + 0.05)
        self.skill = max(1 - np.square(self.left_out - responses).sum(axis=1).mean(), 1e-6)

    def _terms(self, prepared: np.ndarray) -> np.ndarray:
        return np.clip(prepared[:, self._columns], self._starts, self._ends)

    def _effects(self, terms: np.ndarray) -> np.ndarray:
        (count, outputs), places = self._coefficients.shape, np.indices(self._coefficients.shape)
        cells = places[0].ravel(), (self._owners[:, None] * outputs + places[1]).ravel()
        by_column = csr_array((self._coefficients.ravel(), cells), (count, self._count * outputs))
        return (terms @ by_column).reshape(len(terms), self._count, outputs)

    def effects(self, prepared: np.ndarray) -> np.ndarray:
        """Each original column's part in the prediction. Shape (rows, columns, outputs)."""
        return self._effects(self._terms(prepared) - self._means)

    def predict(self, prepared: np.ndarray) -> np.ndarray:
        """Summed in one fixed order, which a BLAS product is not, so that equal rows stay exactly equal."""
        coefficients = csr_array(self._coefficients)
        blocks = np.array_split(prepared, 1 + len(prepared) // 10_000)
        return np.vstack([(self._terms(block) - self._means) @ coefficients for block in blocks])


def _ramps(
    prepared: np.ndarray, numeric: int, responses: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each term is a prepared column, held between two values: first whole columns, and then their pieces."""
    low, high, width = prepared.min(axis=0), prepared.max(axis=0), prepared.shape[1]
    if width > _MOST_TERMS:
        strengths = np.square(prepared.T @ responses).sum(axis=1) / np.maximum(prepared.var(axis=0), 1e-12)
        columns = np.argsort(-strengths, kind="stable")[:_MOST_TERMS]
        return columns, low[columns], high[columns]
    ramps = list(zip(range(width), low, high, strict=True))
    bends = min(_BENDS, (_MOST_TERMS - width) // max(numeric, 1) - 1)
    for column in range(numeric * (bends > 0)):
        edges = np.unique(np.quantile(prepared[:, column], np.linspace(0, 1, bends + 2), method="lower"))
        if len(edges) > 2:
            ramps += [(column, start, end) for start, end in pairwise(edges)]
    columns, starts, ends = map(np.array, zip(*ramps, strict=True))
    return columns, starts, ends


def _ridge(terms: np.ndarray, responses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The coefficients and the leave-one-out predictions, under the penalty that makes those best."""
    variances, axes = np.linalg.eigh(terms.T @ terms)
    rotated = terms @ axes
    projections = rotated.T @ responses
    shrinks = 1 / (np.maximum(variances, 0) + _PENALTIES[:, None])
    leverages = shrinks @ np.square(rotated).T + 1 / len(terms)
    residuals = [
        (responses - rotated @ (projections * shrink[:, None])) / np.maximum(1 - leverage, 1e-9)[:, None]
        for shrink, leverage in zip(shrinks, leverages, strict=True)
    ]
    best = int(np.argmin([np.square(each).sum() for each in residuals]))
    return axes @ (projections * shrinks[best, :, None]), responses - residuals[best]
