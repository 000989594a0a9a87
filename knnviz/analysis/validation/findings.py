"""What an error curve says, in sentences."""

from collections.abc import Sequence

import numpy as np

from knnviz.analysis.validation.curve import ErrorCurve
from knnviz.analysis.validation.scores import SCORE_NAMES, format_error
from knnviz.analysis.validation.splits import Plan, Split
from knnviz.text import counted

# The best of many values of k beats the baseline by one standard error by luck alone, so ask for more.
_CLEAR_MARGIN = 2


def reading(curve: ErrorCurve, k: int) -> str:
    error, spread = (format_error(values[k - 1], curve.scoring) for values in (curve.error, curve.std_error))
    return f"{error} ± {spread}"


def both_readings(cleaned: ErrorCurve, uncleaned: ErrorCurve | None, k: int) -> str:
    """The error at k and, after rows were excluded or relabelled, the one that this does not flatter."""
    if uncleaned is None or k > len(uncleaned.k):
        return reading(cleaned, k)
    return f"{reading(cleaned, k)} ({format_error(uncleaned.error[k - 1], uncleaned.scoring)} on rows as they came)"


def _name(curve: ErrorCurve) -> str:
    name = SCORE_NAMES[curve.scoring]
    return name if name.isupper() or curve.scoring == "brier" else name.lower()


def verdict(curve: ErrorCurve, uncleaned: ErrorCurve | None = None) -> str:
    """After rows were excluded or relabelled, it rests on the error that this does not flatter."""
    judged = uncleaned or curve
    k = min(curve.best_k, len(judged.k))
    clear = judged.error[k - 1] + _CLEAR_MARGIN * judged.std_error[k - 1] < judged.baseline
    guess = "the mean" if curve.validation.target.labels is None else "the commonest class"
    if curve.scoring == "brier":
        guess = "each class's share of the rows"
    rows = " on the rows as they came" if uncleaned else ""
    return (
        f"KNN {'beats' if clear else 'does not clearly beat'} the baseline{rows}: {_name(judged)} "
        f"{reading(judged, k)} at k = {k}, "
        f"against {format_error(judged.baseline, judged.scoring)} for guessing {guess}."
    )


def good_range(curve: ErrorCurve) -> str:
    good = curve.good_k
    if len(good) == 1:
        return "No other k is within one standard error of the best."
    span = f"from {good[0]} to {good[-1]}"
    which = f"Every k {span} is" if len(good) == np.ptp(good) + 1 else f"{len(good)} values of k, {span}, are"
    return f"{which} within one standard error of the best."


def at_k(curve: ErrorCurve, k: int, uncleaned: ErrorCurve | None = None) -> list[str]:
    validation = curve.validation
    scored = counted(sum(map(len, validation.held_out)), "prediction")
    ties = curve.distance_ties[k - 1]
    level = "" if validation.target.labels is None else f" and {curve.level_votes[k - 1]:,} a level vote"
    texts = [
        f"{SCORE_NAMES[curve.scoring]} at the chosen k = {k}: {both_readings(curve, uncleaned, k)}.",
        f"Of those {scored}, {ties:,} involve{'s' if ties == 1 else ''} a distance tie{level}.",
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


def after_cleaning(cleaned: ErrorCurve) -> str:
    return (
        "That also scores the rows that you excluded, and the labels that you replaced, as new data will hold such "
        f"rows too. On the changed table alone, which tends to flatter, the {_name(cleaned)} is "
        f"{reading(cleaned, cleaned.best_k)}."
    )


def test_score(tested: ErrorCurve, k: int, uncleaned: ErrorCurve | None = None) -> str:
    k, scored = min(k, len(tested.k)), len(tested.validation.held_out[0])
    rows = len(tested.validation.folds.pairs[0][1])
    sampled = f" (a random {scored:,} scored)" if scored < rows else ""
    accuracy = f", an accuracy of {1 - tested.error[k - 1]:.3g}" if tested.scoring == "error" else ""
    as_they_came = ""
    if uncleaned is not None:
        error = reading(uncleaned, min(k, len(uncleaned.k)))
        as_they_came = f" With its rows as they came, before any was excluded or relabelled: {error}."
    return (
        f"Test set of {counted(rows, 'row')}{sampled} at k = {k}: {_name(tested)} "
        f"{reading(tested, k)}{accuracy}.{as_they_came} It is a fair score only if you do not tune by it."
    )
