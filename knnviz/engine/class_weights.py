"""Weights that multiply each vote by its class's, so that a rare class can win."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from knnviz.data.categories import match_categories
from knnviz.engine.target import Target
from knnviz.errors import InputError
from knnviz.text import listed, quoted


def with_class_weight(target: Target, class_weight: Any) -> Target:
    """`class_weight` is None, "balanced", or a mapping from labels to weights in which the rest weigh 1."""
    if class_weight is None:
        return target
    if isinstance(class_weight, str) and class_weight == "balanced":
        return replace(target, class_weight=class_weight)
    if not isinstance(class_weight, Mapping):
        raise InputError(
            f"class_weight is {class_weight!r}. Give None, 'balanced', or a dict from labels to weights."
        )
    assert target.labels is not None
    weights, places = np.ones(target.width), match_categories(list(class_weight), target.labels)
    for (label, weight), place in zip(class_weight.items(), places, strict=True):
        if not (isinstance(weight, Real) and 0 < float(weight) < np.inf):
            raise InputError(f"The weight of class {quoted(label)} is {weight!r}. Give a number above 0.")
        if place >= 0:
            weights[place] = weight
    # A fold may lack a class that has a weight. With others unweighted as well, it is likelier a misspelling.
    if (places < 0).any() and (places >= 0).sum() < target.width:
        unknown = [label for label, place in zip(class_weight, places, strict=True) if place < 0]
        raise InputError(
            f"class_weight names {listed(unknown)}, but the classes are {listed(list(target.labels))}."
        )
    return replace(target, class_weight=tuple((weights / weights.max()).tolist()))


def class_weights(target: Target, left_out: np.ndarray | None = None) -> np.ndarray:
    """Each class's weight among these training rows, in proportion. Shape (1 or queries, classes).

    `left_out` gives the class of the training row that each query is, which then does not count, or else -1.
    """
    if target.class_weight is None:
        return np.ones((1, target.width))
    if not isinstance(target.class_weight, str):
        return np.array([target.class_weight])
    sizes = target.sizes[None]
    if left_out is not None:
        sizes = sizes - (left_out[:, None] == np.arange(target.width))
    return 1 / np.maximum(sizes, 1)


def threshold_weights(threshold: float, positive: int) -> tuple[float, float]:
    """The weights of two classes under which the `positive` one wins once its share is over the threshold."""
    return (threshold, 1 - threshold) if positive else (1 - threshold, threshold)
