"""Bias and variance of KNN regression in one dimension, measured over many samples."""

from dataclasses import dataclass

import numpy as np

from knnviz.analysis.lessons.fitting import numbers, search
from knnviz.data.generators import true_curve
from knnviz.engine.votes import vote

ROWS = 50
MOST_K = 30
SAMPLES = 200
SHOWN = 20
PLACES = (np.arange(200) + 0.5) / 200
TRUTH = true_curve(PLACES)


@dataclass(frozen=True, eq=False)
class Samples:
    """A mean splits into a fit to the curve and a fit to the noise, so these serve any level of noise."""

    x: np.ndarray  # (samples, rows)
    errors: np.ndarray  # (samples, rows) noise of standard deviation 1
    curve_fits: np.ndarray  # (samples, places, k)
    error_fits: np.ndarray  # (samples, places, k)
    test_errors: np.ndarray  # (samples, places) noise that no fit has seen


@dataclass(frozen=True, eq=False)
class Tradeoff:
    x: np.ndarray  # (rows,) the first sample
    y: np.ndarray
    fits: np.ndarray  # (shown, places, k) to the first few samples
    mean_fit: np.ndarray  # (places, k) over all samples
    squared_bias: np.ndarray  # (k,)
    variance: np.ndarray  # (k,)
    noise: float  # as a variance
    test_error: np.ndarray  # (k,) mean squared error on new points

    @property
    def total(self) -> np.ndarray:
        return self.squared_bias + self.variance + self.noise

    @property
    def best_k(self) -> int:
        return int(self.total.argmin()) + 1


def draw_samples() -> Samples:
    random = np.random.default_rng(0)
    x = random.random((SAMPLES, ROWS))
    errors = random.normal(size=(SAMPLES, ROWS))
    curve_fits, error_fits = np.empty((2, SAMPLES, len(PLACES), MOST_K))
    for i in range(SAMPLES):
        for fits, values in ((curve_fits, true_curve(x[i])), (error_fits, errors[i])):
            target = numbers(values)
            fits[i] = vote(
                search(x[i, :, None], target, PLACES[:, None], MOST_K), target, "uniform"
            ).predicted
    return Samples(x, errors, curve_fits, error_fits, random.normal(size=(SAMPLES, len(PLACES))))


def decompose(samples: Samples, noise: float) -> Tradeoff:
    """The parts of the error at every k, where `noise` is the standard deviation about the true curve."""
    fits = samples.curve_fits + noise * samples.error_fits
    mean_fit = fits.mean(axis=0)
    return Tradeoff(
        x=samples.x[0],
        y=true_curve(samples.x[0]) + noise * samples.errors[0],
        fits=fits[:SHOWN].copy(),
        mean_fit=mean_fit,
        squared_bias=_mean_square(mean_fit - TRUTH[:, None]),
        variance=_mean_square(fits - mean_fit),
        noise=noise**2,
        test_error=_mean_square(fits - (TRUTH + noise * samples.test_errors)[:, :, None]),
    )


def _mean_square(misses: np.ndarray) -> np.ndarray:
    """For each k, which is the last axis."""
    flat = misses.reshape(-1, misses.shape[-1])
    return np.einsum("ik,ik->k", flat, flat) / len(flat)
