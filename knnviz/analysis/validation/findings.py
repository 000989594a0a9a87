"""What an error curve says, in sentences."""

from collections.abc import Sequence

import numpy as np

from knnviz.analysis.validation.curve import ErrorCurve
from knnviz.analysis.validation.scores import SCORE_NAMES, format_error, format_estimate, score_name
from knnviz.analysis.validation.splits import Plan, Split
from knnviz.analysis.validation.thresholds import Detection, Ranking
from knnviz.text import counted, percent, quoted

# The first of these that the positive class could nearly half fill.
_TOP_SHARES = (0.05, 0.01, 0.005, 0.001)
_FEWEST_TOP_ROWS = 10


def reading(curve: ErrorCurve, k: int) -> str:
    return format_estimate(curve.error[k - 1], curve.std_error[k - 1], curve.scoring)


def both_readings(cleaned: ErrorCurve, uncleaned: ErrorCurve | None, k: int) -> str:
    """The error at k and, after rows were excluded or relabelled, the one that this does not flatter."""
    if uncleaned is None or k > len(uncleaned.k):
        return reading(cleaned, k)
    return f"{reading(cleaned, k)} ({format_error(uncleaned.error[k - 1], uncleaned.scoring)} on rows as they came)"


def good_range(curve: ErrorCurve) -> str:
    good = curve.good_k
    if len(good) == 1:
        return "No other k is within one standard error of the best."
    span = f"from {good[0]} to {good[-1]}"
    which = f"Every k {span} is" if len(good) == np.ptp(good) + 1 else f"{len(good)} values of k, {span}, are"
    return f"{which} within one standard error of the best."


def at_k(curve: ErrorCurve, k: int, uncleaned: ErrorCurve | None = None) -> str:
    return f"{SCORE_NAMES[curve.scoring]} at the chosen k = {k}: {both_readings(curve, uncleaned, k)}."


def pooling(curve: ErrorCurve) -> str:
    validation = curve.validation
    rows, folds = counted(validation.scored_count, "held-out row"), len(curve.fold_errors)
    of_folds, between = (f" of {folds} folds", "folds") if folds > 1 else ("", "rows")
    return f"Each error is pooled over the {rows}{of_folds}. ± is the standard error between {between}."


def ties_and_outliers(curve: ErrorCurve, k: int) -> list[str]:
    validation = curve.validation
    scored, ties = counted(validation.scored_count, "prediction"), curve.distance_ties[k - 1]
    level = "" if validation.target.labels is None else f" and {curve.level_votes[k - 1]:,} a tied vote"
    texts = [f"Of the {scored} at k = {k}, {ties:,} involve{'s' if ties == 1 else ''} a distance tie{level}."]
    if validation.drop_outliers:
        low, high = min(curve.outliers), max(curve.outliers)
        count = f"{low:,}" if low == high else f"{low:,} to {high:,}"
        texts.append(
            f"Outliers left out of training{' in each fold' if len(curve.outliers) > 1 else ''}: {count}."
        )
    return texts


def detection(result: Detection, label: object, is_estimate: bool) -> str:
    """How much of a class is found, and at what price."""
    about, rows = "about " * is_estimate, f"the {counted(round(result.actual), 'row')} of {quoted(label)}"
    if not result.called:
        return f"finds none of {rows}: it never predicts that class."
    return (
        f"finds {about}{result.found:,.0f} of {rows} (recall {percent(result.recall)}), by picking {about}"
        f"{result.called:,.0f} in all (precision {percent(result.precision)})."
    )


def top_rows(ranking: Ranking, label: object) -> str:
    """What it gains to take the likeliest rows first. Nothing where they are too few to tell."""
    top = next((share for share in _TOP_SHARES if 0.4 * share <= ranking.prevalence), _TOP_SHARES[-1])
    if top * ranking.counts.sum() < _FEWEST_TOP_ROWS:
        return ""
    precision = float(ranking.precision_of_top(np.array(top)))
    return (
        f"Among the top {100 * top:g}% of rows by vote, {share_of_rows(precision)} are {quoted(label)}, "
        f"against {share_of_rows(ranking.prevalence)} overall."
    )


def share_of_rows(share: float) -> str:
    return f"{100 * share:.2g}%" if 0 < share < 0.01 else percent(share)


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
        "That scores any excluded or relabelled row as it came, since new data will hold such "
        f"rows too. On the changed table alone, which tends to flatter, the {score_name(cleaned.scoring)} is "
        f"{reading(cleaned, cleaned.best_k)}."
    )


def test_score(tested: ErrorCurve, k: int, uncleaned: ErrorCurve | None = None) -> str:
    k = min(k, len(tested.k))
    scored, rows = tested.validation.scored_count, tested.validation.held_out_count
    sampled = f" (a random {scored:,} scored)" if scored < rows else ""
    accuracy = f", an accuracy of {_accuracy(tested.error[k - 1])}" if tested.scoring == "error" else ""
    as_they_came = ""
    if uncleaned is not None:
        error = reading(uncleaned, min(k, len(uncleaned.k)))
        as_they_came = f" With its rows as they came, before any was excluded or relabelled: {error}."
    return (
        f"Test set of {counted(rows, 'row')}{sampled} at k = {k}: {score_name(tested.scoring)} "
        f"{reading(tested, k)}{accuracy}.{as_they_came} It is a fair score only if you do not tune by it."
    )


def _accuracy(error: float) -> str:
    """To three figures, or to as many as tell it from 1."""
    figures = max(3, int(np.ceil(-np.log10(error)))) if error else 1
    return f"{1 - error:.{figures}g}"
