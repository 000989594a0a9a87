"""Choosing which held-out rows to score, where there are too many to score them all."""

import numpy as np

from knnviz.analysis.validation.folds import SEED


def sample_by_class(classes: np.ndarray, size: int) -> np.ndarray:
    """Marks `size` rows at random, in such a way that a rare class is not lost.

    Half of the sample is shared equally among the classes, as far as their rows go, and the rest in proportion.
    """
    sizes = np.bincount(classes)
    quotas = np.minimum(sizes, size // (2 * np.count_nonzero(sizes)))
    left = sizes - quotas
    # Rounding the running total, rather than each share, makes them add up.
    quotas += np.diff(np.cumsum(left) * (size - quotas.sum()) // left.sum(), prepend=0)
    order = np.random.default_rng(SEED).permutation(len(classes))
    order = order[np.argsort(classes[order], kind="stable")]
    place_in_class = np.arange(len(classes)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    chosen = np.zeros(len(classes), bool)
    chosen[order] = place_in_class < np.repeat(quotas, sizes)
    return chosen
