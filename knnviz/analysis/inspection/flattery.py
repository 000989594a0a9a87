"""How far duplicates flatter cross-validation."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from knnviz.analysis.validation.curve import ErrorCurve, score
from knnviz.analysis.validation.folds import Folds, make_folds
from knnviz.analysis.validation.searches import Validation
from knnviz.engine.features import Features
from knnviz.engine.metrics import Distance
from knnviz.engine.target import Target
from knnviz.errors import InputError


@dataclass(frozen=True, eq=False)
class Flattery:
    """Error curves with duplicates free to land in different folds, and with each group kept in one."""

    shuffled: ErrorCurve
    grouped: ErrorCurve


def measure_flattery(
    features: Features, target: Target, distance: Distance, groups: pd.Series, max_k: int, sample: int | None
) -> Flattery:
    """`groups` gives the group of each duplicated row, by position."""
    shuffled = make_folds(min(10, len(target.known)), target)
    fold = np.full(len(features), -1)
    for number, (_, test) in enumerate(shuffled.pairs):
        fold[test] = number
    # Only duplicates move, so that the two curves differ by nothing else.
    groups = groups[fold[groups.index] >= 0]
    fold[groups.index] = pd.Series(fold[groups.index]).groupby(groups.to_numpy()).transform("first")
    known, used = target.known, np.unique(fold[target.known])
    if len(used) < 2:
        raise InputError("The rows are too alike to hold any out without a duplicate. Add different rows.")
    grouped = Folds([(known[fold[known] != number], known[fold[known] == number]) for number in used])
    validations = (
        Validation(features, target, distance, folds, max_k, sample=sample) for folds in (shuffled, grouped)
    )
    return Flattery(*(score(validation, "uniform") for validation in validations))
