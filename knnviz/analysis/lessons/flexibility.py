"""Small k against large k, on a mixture whose Bayes boundary and error are known."""

from dataclasses import dataclass

import numpy as np
from contourpy import contour_generator

from knnviz.analysis.lessons.fitting import search, two_classes
from knnviz.analysis.projection import grid_points
from knnviz.analysis.validation.curve import ErrorCurve, score
from knnviz.analysis.validation.folds import make_folds
from knnviz.analysis.validation.searches import Validation
from knnviz.engine.features import encode_features
from knnviz.engine.metrics import Distance
from knnviz.engine.votes import vote


@dataclass(frozen=True, eq=False)
class Mixture:
    """Two equally likely classes, each an even mixture of round Gaussians."""

    centres: np.ndarray  # (2, components, 2)
    spread: float

    def draw(self, n: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Points and their classes, half of each."""
        classes = np.arange(n) % 2
        centres = self.centres[classes, random.integers(self.centres.shape[1], size=n)]
        return centres + random.normal(0, self.spread, (n, 2)), classes

    def density(self, places: np.ndarray) -> np.ndarray:
        """The joint density of each class and each place, shape (2, places)."""
        squares = ((places - self.centres[:, :, None]) ** 2).sum(axis=-1)
        return np.exp(-squares / (2 * self.spread**2)).mean(axis=1) / (4 * np.pi * self.spread**2)


ROWS = 200
MOST_K = 100
REDRAWS = 15
SEED = 9
# Two interlocking hooks, so that no straight line does well.
_HOOK = np.array([[-1.5, -0.3], [-1.1, 0.9], [0.0, 1.3], [0.45, 0.3]])
MIXTURE = Mixture(np.stack([_HOOK, -_HOOK]), spread=0.5)
# Errors are sums over this square, outside which lies less than a thousandth of the mixture.
HALF_WIDTH = 3.0
AXIS = np.linspace(-HALF_WIDTH, HALF_WIDTH, 150)
_COARSE_AXIS = np.linspace(-HALF_WIDTH, HALF_WIDTH, 64)


@dataclass(frozen=True, eq=False)
class Flexibility:
    """One sample, fitted at every k."""

    points: np.ndarray
    classes: np.ndarray
    regions: np.ndarray  # (k, y, x) along AXIS, true where the second class is predicted
    curve: ErrorCurve
    true_error: np.ndarray  # (k,) on all the points that the mixture could ever give
    bayes_error: float
    bayes_boundary: np.ndarray

    @property
    def best_k(self) -> int:
        return int(self.true_error.argmin()) + 1

    def boundary(self, k: int) -> np.ndarray:
        return class_lines(self.regions[k - 1], AXIS)


@dataclass(frozen=True, eq=False)
class Redraws:
    """Many samples, each fitted at every k."""

    regions: np.ndarray  # (samples, k, y, x)
    chances: np.ndarray  # (y, x) of a point falling in each cell

    def boundaries(self, k: int) -> np.ndarray:
        return np.concatenate([class_lines(regions[k - 1], _COARSE_AXIS) for regions in self.regions])

    def disagreement(self, k: int) -> float:
        """The chance that the fits to two different samples give a new point different classes."""
        count = len(self.regions)
        second = self.regions[:, k - 1].sum(axis=0)
        return float((2 * second * (count - second) / (count * (count - 1)) * self.chances).sum())


def fit_sample(mixture: Mixture = MIXTURE) -> Flexibility:
    points, classes = mixture.draw(ROWS, np.random.default_rng(SEED))
    target = two_classes(classes)
    validation = Validation(encode_features(points), target, Distance(), make_folds(10, target), MOST_K)
    regions = _regions(points, classes, AXIS)
    first, second = _chances(mixture, AXIS)
    return Flexibility(
        points,
        classes,
        regions,
        score(validation, "uniform"),
        true_error=np.array([first[region].sum() + second[~region].sum() for region in regions]),
        bayes_error=float(np.minimum(first, second).sum()),
        bayes_boundary=zero_lines(np.log(second / first), AXIS),
    )


def redraw(count: int = REDRAWS) -> Redraws:
    random = np.random.default_rng(SEED + 1)
    regions = [_regions(*MIXTURE.draw(ROWS, random), _COARSE_AXIS) for _ in range(count)]
    return Redraws(np.stack(regions), _chances(MIXTURE, _COARSE_AXIS).sum(axis=0))


def _chances(mixture: Mixture, axis: np.ndarray) -> np.ndarray:
    """The chance of each class in each cell, shape (2, y, x)."""
    density = mixture.density(grid_points(axis, axis))
    return (density / density.sum()).reshape(2, len(axis), len(axis))


def _regions(points: np.ndarray, classes: np.ndarray, axis: np.ndarray) -> np.ndarray:
    target = two_classes(classes)
    predicted = vote(search(points, target, grid_points(axis, axis), MOST_K), target, "uniform").predicted
    return np.ascontiguousarray(predicted.T == 1).reshape(MOST_K, len(axis), len(axis))


def zero_lines(values: np.ndarray, axis: np.ndarray) -> np.ndarray:
    """Where `values`, a (y, x) grid along `axis`, change sign. Shape (points, 2), with NaNs after each line."""
    lines = contour_generator(axis, axis, values, line_type="Separate").lines(0)
    pen_up = np.full((1, 2), np.nan)
    return np.vstack([np.empty((0, 2)), *(np.vstack([np.asarray(line), pen_up]) for line in lines)])


def class_lines(second: np.ndarray, axis: np.ndarray) -> np.ndarray:
    """The boundary of a true or false grid, with the grid's staircase eased by less than a cell."""
    lines = zero_lines(second - 0.5, axis)
    for _ in range(2):
        eased = (lines[:-2] + 2 * lines[1:-1] + lines[2:]) / 4
        lines[1:-1] = np.where(np.isnan(eased), lines[1:-1], eased)
    return lines
