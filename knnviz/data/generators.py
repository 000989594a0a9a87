"""Seeded synthetic data."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real

import numpy as np
import pandas as pd
from numpy.random import RandomState

from knnviz.data.dataset import Dataset, from_parts
from knnviz.errors import InputError, require_choice, require_whole

Sample = tuple[np.ndarray, np.ndarray]


def true_curve(x: np.ndarray) -> np.ndarray:
    """The function that the `curve` generator samples, on 0 to 1."""
    return np.sin(2 * np.pi * x)


def _uniform(n: int, dimensions: int, noise: float, random: RandomState) -> Sample:
    points = random.rand(n, dimensions)
    above_diagonal = points.mean(axis=1) > 0.5
    return points, (above_diagonal ^ (random.rand(n) < noise)).astype(int)


def _blobs(n: int, dimensions: int, noise: float, random: RandomState) -> Sample:
    # Centres stand at fixed places, so that noise alone sets the overlap.
    angles = np.pi / 2 + 2 * np.pi * np.arange(3) / 3
    centres = np.zeros((3, max(dimensions, 2)))
    centres[:, 0], centres[:, 1] = np.cos(angles), np.sin(angles)
    classes = random.permutation(n) % 3
    return centres[classes, :dimensions] + random.normal(0, noise, (n, dimensions)), classes


def _moons(n: int, dimensions: int, noise: float, random: RandomState) -> Sample:
    from sklearn.datasets import make_moons

    return make_moons(n, noise=noise, random_state=random)


def _circles(n: int, dimensions: int, noise: float, random: RandomState) -> Sample:
    from sklearn.datasets import make_circles

    return make_circles(n, noise=noise, factor=0.5, random_state=random)


def _curve(n: int, dimensions: int, noise: float, random: RandomState) -> Sample:
    x = random.rand(n, 1)
    return x, true_curve(x[:, 0]) + random.normal(0, noise, n)


@dataclass(frozen=True)
class Generator:
    draw: Callable[[int, int, float, RandomState], Sample]
    noise: float
    fixed_dimensions: int | None = None


GENERATORS = {
    "uniform": Generator(_uniform, noise=0.1),
    "blobs": Generator(_blobs, noise=0.6),
    "moons": Generator(_moons, noise=0.25, fixed_dimensions=2),
    "circles": Generator(_circles, noise=0.15, fixed_dimensions=2),
    "curve": Generator(_curve, noise=0.3, fixed_dimensions=1),
}


def generate(
    kind: str = "uniform",
    n: int = 200,
    *,
    dimensions: int | None = None,
    noise: float | None = None,
    labelled: bool | None = None,
    random_state: int | None = 0,
) -> Dataset:
    """Draw a synthetic data set.

    Parameters
    ----------
    kind : {"uniform", "blobs", "moons", "circles", "curve"}, default="uniform"
        "uniform" fills the unit cube; if labelled, the class is B where the mean coordinate exceeds 0.5.
        "blobs" has three classes, and "moons" and "circles" have two. "curve" samples sin(2 pi x), for regression.
    n : int, default=200
        The number of rows.
    dimensions : int, optional
        The number of features of "uniform" or "blobs", by default 2. "moons" and "circles" always have 2,
        and "curve" has 1.
    noise : float, optional
        For "uniform", the chance that a label is flipped (default 0.1). Otherwise the standard deviation of
        Gaussian noise: by default 0.6 for "blobs", 0.25 for "moons", 0.15 for "circles" and 0.3 for "curve".
    labelled : bool, optional
        Whether there is a target. By default there is, except for "uniform" when no `noise` is given.
    random_state : int or None, default=0
        The seed. None draws different rows each time.

    Returns
    -------
    Dataset
        `X` has shape (n, dimensions), with columns x1, x2, ... `y` has shape (n,), or is None.

    Raises
    ------
    InputError
        If an argument is out of range, or `kind` cannot have that many dimensions.

    Examples
    --------
    >>> import knnviz as kv
    >>> moons = kv.generate("moons", n=100)
    >>> moons.X.shape, moons.target, moons.task
    ((100, 2), 'class', 'classification')
    """
    require_choice("kind", kind, tuple(GENERATORS))
    require_whole("n", n, 1)
    generator = GENERATORS[kind]
    if labelled is None:
        labelled = kind != "uniform" or noise is not None
    noise = generator.noise if noise is None else noise
    _check_noise(kind, noise)
    points, y = generator.draw(n, _dimensions(kind, dimensions), noise, _seeded(random_state))
    X = pd.DataFrame(points, columns=[f"x{i + 1}" for i in range(points.shape[1])])
    if not labelled:
        return from_parts(kind, X)
    if kind == "curve":
        return from_parts(kind, X, pd.Series(y, name="y"), "regression")
    return from_parts(kind, X, pd.Series(np.array(list("ABC"))[y], name="class"), "classification")


def _dimensions(kind: str, asked: int | None) -> int:
    fixed = GENERATORS[kind].fixed_dimensions
    if asked is None:
        return fixed or 2
    require_whole("dimensions", asked, 1)
    if fixed not in (None, asked):
        raise InputError(f"dimensions is {asked}, but {kind} always has {fixed}. Use uniform or blobs.")
    return asked


def _check_noise(kind: str, noise: object) -> None:
    most, allowed = (1, "a chance from 0 to 1") if kind == "uniform" else (1e300, "a number, 0 or more")
    if not isinstance(noise, Real) or not 0 <= float(noise) <= most:
        raise InputError(f"noise is {noise!r}. Give {allowed}.")


def _seeded(seed: int | None) -> RandomState:
    try:
        return RandomState(seed)
    except (TypeError, ValueError):
        raise InputError(f"random_state is {seed!r}. Give a whole number from 0 to 2**32 - 1.") from None
