"""What an error curve says, in sentences."""

from collections.abc import Sequence

import numpy as np

from knnviz.analysis.validation.curve import ErrorCurve
from knnviz.analysis.validation.scores import SCORE_NAMES, format_error
from knnviz.analysis.validation.splits import Plan, Split
from knnviz.errors import counted

# The best of many values of k beats the baseline by one standard error by luck alone, so ask for more.
_CLEAR_MARGIN = 2


def reading(curve: ErrorCurve, k: int) -> str:
    error, spread = (format_error(values[k - 1], curve.scoring) for values in (curve.error, curve.std_error))
    return f"{error} ± {spread}"


def _name(curve: ErrorCurve) -> str:
    name = SCORE_NAMES[curve.scoring]
    return name if name.isupper() else name.lower()


def verdict(curve: ErrorCurve) -> str:
    best = curve.best_k - 1
    clear = curve.error[best] + _CLEAR_MARGIN * curve.std_error[best] < curve.baseline
    guess = "the mean" if curve.validation.target.labels is None else "the commonest class"
    return (
        f"KNN {'beats' if clear else 'does not clearly beat'} the baseline: {_name(curve)} "
        f"{reading(curve, curve.best_k)} at k = {curve.best_k}, "
        f"against {format_error(curve.baseline, curve.scoring)} for guessing {guess}."
    )


def good_range(curve: ErrorCurve) -> str:
    good = curve.good_k
    if len(good) == 1:
        return "No other k is within one standard error of the best."
    span = f"from {good[0]} to {good[-1]}"
    which = f"Every k {span} is" if len(good) == np.ptp(good) + 1 else f"{len(good)} values of k, {span}, are"
    return f"{which} within one standard error of the best."


def at_k(curve: ErrorCurve, k: int) -> list[str]:
    validation = curve.validation
    scored = counted(sum(map(len, validation.held_out)), "prediction")
    level = "" if validation.target.labels is None else f" and {curve.level_votes[k - 1]:,} a level vote"
    texts = [
        f"{SCORE_NAMES[curve.scoring]} at the chosen k = {k}: {reading(curve, k)}.",
        f"Of those {scored}, {curve.distance_ties[k - 1]:,} involve a distance tie{level}.",
    ]
    if validation.drop_outliers:
        low, high = min(curve.outliers), max(curve.outliers)
        count = f"{low:,}" if low == high else f"{low:,} to {high:,}"
        texts.append(
            f"Outliers left out of training{' in each fold' if len(curve.outliers) > 1 else ''}: {count}."
        )
    return texts


def split_sizes(plan: Plan, made: Split) -> list[str]:
    """Where the split is not as the settings suggest."""
    folds, share, texts = len(made.folds.pairs), len(made.test) / (len(made.test) + len(made.train)), []
    if plan.scheme in ("kfold", "group", "time") and folds < plan.folds:
        texts.append(f"There are {'groups' if plan.scheme == 'group' else 'rows'} for only {folds} folds.")
    if plan.scheme == "group" and plan.test:
        texts.append(f"The test set takes whole groups, which hold {share:.0%} of the rows.")
    return texts


def columns_used(names: Sequence[str]) -> str:
    return f"Distance uses {' and '.join(names) if len(names) <= 2 else counted(len(names), 'column')}."


def test_score(tested: ErrorCurve, k: int) -> str:
    k, scored = min(k, len(tested.k)), len(tested.validation.held_out[0])
    rows = len(tested.validation.folds.pairs[0][1])
    sampled = f" (a random {scored:,} scored)" if scored < rows else ""
    accuracy = f", an accuracy of {1 - tested.error[k - 1]:.3g}" if tested.scoring == "error" else ""
    return (
        f"Test set of {counted(rows, 'row')}{sampled} at k = {k}: {_name(tested)} "
        f"{reading(tested, k)}{accuracy}. It is a fair score only if you do not tune by it."
    )
