"""Whether to use KNN on a table, and how."""

from collections.abc import Mapping, Sequence

from knnviz.analysis.leaks import Leak
from knnviz.analysis.validation.curve import ErrorCurve
from knnviz.analysis.validation.references import REFERENCE_NAMES
from knnviz.analysis.validation.scores import CLEAR_MARGIN, SCORE_NAMES, Estimate, format_alike, score_name
from knnviz.text import counted, listed, percent

# A gain can be clear, on many rows, and still too small to act on. These are shares of the larger error.
_SMALL_GAIN_ON_BASELINE, _SMALL_GAIN_ON_KNN = 0.05, 0.1
# Against a gap this large, a want of evidence is no recommendation.
_LARGE_GAP = 0.25
_PROMISING_GAIN = 0.15
_FEWEST_ROWS = 20


def headline(
    curve: ErrorCurve, k: int, references: Mapping[str, Estimate], leaks: Sequence[Leak] = ()
) -> str:
    """One sentence, about the curve at k. `references` holds those of the other models that are known so far."""
    if leaks:
        gives = "it gives" if len(leaks) == 1 else "each gives"
        columns = listed([leak.column for leak in leaks], 2)
        return f"Check {columns} before you rely on KNN: {gives} the target away."
    knn, rows = curve.estimate(k), curve.validation.scored_count
    if rows < _FEWEST_ROWS:
        return f"KNN does best here with k = {k}, but {counted(rows, 'held-out row')} cannot show whether to use it."
    if not beats(knn, curve.baseline):
        is_lowest = all(knn.error <= other.error for other in references.values())
        if is_lowest and knn.error < (1 - _PROMISING_GAIN) * curve.baseline:
            return f"Do not rely on KNN without more rows: its gain on guessing, at k = {k}, may be chance."
        return _against_knn(curve, references)
    better = {name: other for name, other in references.items() if other.is_clearly_below(knn)}
    if better:
        name = min(better, key=lambda name: better[name].error)
        gain = 1 - better[name].error / knn.error
        if gain >= _SMALL_GAIN_ON_KNN:
            return (
                f"Prefer {REFERENCE_NAMES[name]} here: {'its' if name == 'linear' else 'their'} "
                f"{score_name(curve.scoring)} is {percent(gain)} lower than KNN's at its best k = {k}."
            )
    if knn.error > (1 - _SMALL_GAIN_ON_BASELINE) * curve.baseline:
        return (
            f"KNN is of little use here: even at its best k = {k}, it barely beats guessing {_guess(curve)}."
        )
    if better:
        return f"KNN is a fair choice here, with k = {k}, though {_does(name)} slightly better."
    if len(references) < len(REFERENCE_NAMES):
        return f"KNN beats the baseline here, and does best with k = {k}."
    if all(knn.is_clearly_below(other) for other in references.values()):
        return f"Use KNN here, with k = {k}: it beats the baseline, a linear model and boosted trees."
    name = min(references, key=lambda name: references[name].error)
    if references[name].error < (1 - _LARGE_GAP) * knn.error:
        return f"KNN is a fair choice here, with k = {k}: {_does(name)} better, but that may be chance."
    return f"Use KNN here, with k = {k}: neither a linear model nor boosted trees do clearly better."


def holds_its_own(curve: ErrorCurve, references: Mapping[str, Estimate]) -> bool:
    """Whether, at its best k, it gains enough on the baseline and no other model is clearly better."""
    knn = curve.estimate(curve.best_k)
    is_judged = len(references) == len(REFERENCE_NAMES) and curve.validation.scored_count >= _FEWEST_ROWS
    gains = knn.error < (1 - _SMALL_GAIN_ON_BASELINE) * curve.baseline
    return is_judged and gains and not any(other.is_clearly_below(knn) for other in references.values())


def _against_knn(curve: ErrorCurve, references: Mapping[str, Estimate]) -> str:
    target = curve.validation.target
    if target.class_weight is not None and curve.scoring != "balanced_error":
        return (
            f"With these class weights, KNN does not clearly beat the baseline's {score_name(curve.scoring)}: "
            "make the weights equal, or judge by balanced error."
        )
    able = [name for name, other in references.items() if beats(other, curve.baseline)]
    instead = f", but {_does(min(able, key=lambda name: references[name].error))}" if able else ""
    return f"Do not use KNN as it is set here: it does not clearly beat guessing {_guess(curve)}{instead}."


def scores(curve: ErrorCurve, k: int, references: Mapping[str, Estimate], rows: str = "") -> str:
    """The numbers behind the headline."""
    values = [
        curve.error[k - 1],
        curve.std_error[k - 1],
        curve.baseline,
        *(each.error for each in references.values()),
    ]
    error, spread, baseline, *others = format_alike(values, curve.scoring)
    parts = [
        f"KNN {error} ± {spread} at k = {k}",
        *(f"{REFERENCE_NAMES[name]} {other}" for name, other in zip(references, others, strict=True)),
        f"guessing {_guess(curve)} (the baseline) {baseline}",
    ]
    return f"{SCORE_NAMES[curve.scoring]}{rows}: {'; '.join(parts)}."


def beats(model: Estimate, baseline: float) -> bool:
    return model.error + CLEAR_MARGIN * model.std_error < baseline * (1 - 1e-12)


def _guess(curve: ErrorCurve) -> str:
    if curve.scoring == "brier":
        return "each class's share of the rows"
    return "the mean" if curve.validation.target.is_regression else "the commonest class"


def _does(name: str) -> str:
    return f"{REFERENCE_NAMES[name]} {'does' if name == 'linear' else 'do'}"
