"""The learned metric: a weight for each column, and one more axis along an additive model's prediction."""

import numpy as np
import pandas as pd

from knnviz.engine.features import Features
from knnviz.engine.learned.additive import AdditiveModel
from knnviz.engine.learned.weights import fit_weights
from knnviz.engine.target import Target
from knnviz.engine.threads import serial_blas

# It learns from at most this many rows and classes, so that its cost levels off.
MOST_ROWS, _MOST_CLASSES = 3000, 50
_MOST_RANKS = 64
# Before any tuning, a perfect prediction's axis is this many times as long as all columns together.
_AXIS_LENGTH = 2.0


def fit_seconds(rows: int, width: int) -> float:
    """Roughly how long one fit takes on one core."""
    return (
        min(rows / 1000, 1) ** 2 * (0.05 + width * 8e-4)
        + min(rows, MOST_ROWS) * min(4 * width, 1000) ** 2 * 2e-10
    )


class LearnedMetric:
    """Turns prepared rows into points: each column, evened out and weighted, and then the axes."""

    def __init__(self, training: Features, prepared: np.ndarray, sources: np.ndarray, target: Target) -> None:
        """`sources` gives the original column of each prepared one."""
        rows = _rows_to_learn_from(training, target)
        self._ranks = [_ranks(column) for column in prepared[rows, : training.numbers.shape[1]].T]
        prepared, responses = self._evened(prepared[rows]), _responses(target.take(rows))
        self.sources, count = sources, len(training.schema.names)
        with serial_blas():
            self.model = AdditiveModel(prepared, sources, training.numbers.shape[1], responses)
            # Each row's own target is left out of its place on the axis, or the axis would seem better than it is.
            points = np.hstack([prepared, self.model.left_out])
            groups = np.r_[sources, np.full(responses.shape[1], count)]
            spreads = np.sqrt(np.bincount(groups, points.var(axis=0), count + 1))
            units = np.divide(1, spreads, out=np.zeros(count + 1), where=spreads > 1e-9)
            relevance = np.sqrt(self.model.effect_sizes + 0.1)
            start = np.r_[relevance / np.linalg.norm(relevance), _AXIS_LENGTH * self.model.skill**0.25]
            weights = fit_weights(points * units[groups], groups, responses, start)
        # A column that is constant in these rows keeps a trace of weight, so that a point still tells its row.
        self.factors = np.where(units > 0, weights * units, 1e-9)[groups]
        self.shares = self._shares(np.square(weights * (units > 0)))

    def _evened(self, prepared: np.ndarray) -> np.ndarray:
        """Each number halfway to its rank, so that a long tail does not squeeze all other rows together."""
        evened = prepared.copy()
        for i, (values, ranks) in enumerate(self._ranks):
            evened[:, i] = (prepared[:, i] + np.interp(prepared[:, i], values, ranks)) / 2
        return evened

    def _shares(self, variances: np.ndarray) -> np.ndarray:
        """Each original column's share of the squared distance between rows: by its weight, and through the axis."""
        effects = self.model.effect_sizes
        shares = np.column_stack([variances[:-1], variances[-1] * effects / (effects.sum() or 1)])
        return shares / (shares.sum() or 1)

    def __call__(self, prepared: np.ndarray, rows: np.ndarray) -> np.ndarray:
        evened = self._evened(prepared)
        return np.hstack([evened, self.model.predict(evened)]) * self.factors

    def differences(self, points: np.ndarray, point: np.ndarray) -> np.ndarray:
        """By prepared column, with the same length. The axis's part goes to the columns that move the prediction."""
        width = len(self.sources)
        squares = np.square(points - point)
        effects = self.model.effects(np.vstack([point, points])[:, :width] / self.factors[:width])
        moves = np.linalg.norm(effects[1:] - effects[0], axis=2)
        shares = moves / np.maximum(moves.sum(axis=1, keepdims=True), 1e-300)
        columns, firsts = np.unique(self.sources, return_index=True)
        squares[:, firsts] += shares[:, columns] * squares[:, width:].sum(axis=1, keepdims=True)
        return np.sqrt(squares[:, :width])


def _ranks(column: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Some of its values, and their ranks, scaled to a standard deviation of about 1."""
    values, counts = np.unique(column, return_counts=True)
    ranks = ((counts.cumsum() - counts / 2) / len(column) - 0.5) * np.sqrt(12)
    some = np.unique(np.linspace(0, len(values) - 1, _MOST_RANKS).round().astype(int))
    return values[some], ranks[some]


def _rows_to_learn_from(training: Features, target: Target) -> np.ndarray:
    """Shuffled by a hash of their content, so that the order in which they came plays no part."""
    # Codes follow the order in which categories were met, so they are numbered again by name.
    categories = [
        np.r_[0, 1, 2 + levels.map(str).argsort().argsort()][codes]
        for codes, levels in zip(training.codes.T, training.schema.levels.values(), strict=True)
    ]
    content = pd.DataFrame(np.column_stack([training.numbers + 0.0, *categories, target.truth]))
    order = np.argsort(pd.util.hash_pandas_object(content, index=False).to_numpy(), kind="stable")
    if len(order) <= MOST_ROWS:
        return order
    # Classes are drawn in proportion to the root of their size, so that a rare one is not lost.
    classes = target.classes[order]
    places = (pd.Series(classes).groupby(classes).cumcount().to_numpy() + 1) / np.sqrt(target.sizes[classes])
    return order[np.sort(np.argsort(places, kind="stable")[:MOST_ROWS])]


def _responses(target: Target) -> np.ndarray:
    """The number, or a 0/1 column for each class, centred and with a total variance of 1."""
    if target.is_regression:
        responses = target.values[:, None] / (np.abs(target.values).max() or 1)
    else:
        sizes = target.sizes
        largest = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _MOST_CLASSES)]
        responses = (target.classes[:, None] == largest[: 1 if len(largest) == 2 else None]) * 1.0
    responses = responses - responses.mean(axis=0)
    spread = np.sqrt(responses.var(axis=0).sum())
    return responses / spread if spread > 1e-12 else np.zeros_like(responses)
