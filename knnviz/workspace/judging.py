"""A scene's verdict: its curve beside the baseline and other models, and what becomes of a rare class."""

from dataclasses import dataclass, replace
from functools import cached_property

from knnviz.analysis.validation import findings, verdict
from knnviz.analysis.validation.curve import ErrorCurve, describe_sample, score
from knnviz.analysis.validation.references import (
    FEWEST_TO_BOOST,
    REFERENCE_NAMES,
    ReferenceFit,
    fit_count,
    fit_references,
    fit_seconds,
    preparation_of,
    score_references,
)
from knnviz.analysis.validation.scores import Estimate
from knnviz.analysis.validation.searches import Validation
from knnviz.analysis.validation.thresholds import Detection
from knnviz.engine.metrics import Distance
from knnviz.text import quoted
from knnviz.workspace import scoring
from knnviz.workspace.background import UNASKED_SECONDS, Job
from knnviz.workspace.cache import size_of
from knnviz.workspace.features import adopted_error, validation_seconds
from knnviz.workspace.scene import Scene

# It is one step, which nothing can interrupt.
_LEARNING_SECONDS = 10.0


@dataclass(frozen=True, eq=False)
class Judgement:
    """The other models are fitted in the background, so this holds those that were ready when it first looked."""

    scene: Scene

    @cached_property
    def curve(self) -> ErrorCurve:
        return scoring.held_out_curve(self.scene)

    @cached_property
    def uncleaned(self) -> ErrorCurve | None:
        return scoring.uncleaned_curve(self.scene, self.curve)

    @property
    def judged(self) -> ErrorCurve:
        """After rows were excluded or relabelled, the verdict rests on the error that this does not flatter."""
        return self.uncleaned or self.curve

    @property
    def best_k(self) -> int:
        return min(self.curve.best_k, len(self.judged.k))

    @property
    def k(self) -> int:
        return scoring.chosen_k(self.scene, self.curve)

    @cached_property
    def _unsearched(self) -> Validation:
        """The same rows and preparation, without the settings that only KNN has, so that those refit nothing."""
        preparation = preparation_of(self.scene.settings.model.distance)
        search = scoring.Search("held-out rows", preparation, False, 1, self.curve.validation.sample)
        return scoring.validation(self.scene, search, self.scene.before_cleaning, "references")

    @cached_property
    def job(self) -> Job[ReferenceFit]:
        return self.scene.stage(_reference_job, self._unsearched)

    @cached_property
    def seen(self) -> int | None:
        """How many fits were done at the first look, or None if no more were on their way."""
        return self.job.look()

    @property
    def fits_per_model(self) -> int:
        return self.job.count // len(REFERENCE_NAMES)

    @cached_property
    def references(self) -> dict[str, Estimate]:
        models = (len(self.job.results) if self.seen is None else self.seen) // self.fits_per_model
        weighted = scoring.weighted(self.scene, self._unsearched, "references")
        return self.scene.stage(_references, weighted, self.job, models, self.curve.scoring)

    @cached_property
    def _basis(self) -> "Judgement":
        """What the verdict is about. A threshold that suits KNN's shares is no fair test of other models."""
        if self.scene.threshold is None:
            return self
        return Judgement(replace(self.scene.with_settings(threshold=None), name="without a threshold"))

    @property
    def headline(self) -> str:
        if self._basis is not self:
            return self._basis.headline
        if (selected := adopted_error(self.scene)) and not self.scene.leaks:
            return f"Judge these features by the error of selecting them: {selected}."
        if (learned := self.learned_curve) and verdict.holds_its_own(learned, self.references):
            return f"Use KNN here, with the learned metric and k = {learned.best_k}: no other model is clearly better."
        return verdict.headline(self.judged, self.best_k, self.references, self.scene.leaks)

    @cached_property
    def learning(self) -> Job[Validation] | None:
        """The searches under the learned metric, where trying it unasked is quick enough."""
        scene, made = self.scene, self.judged.validation
        if made.distance.metric == "learned" or made.folds.leave_one_out or len(scene.columns) < 2:
            return None
        search = scoring.Search(
            "held-out rows", Distance("learned"), made.drop_outliers, made.max_k, made.sample
        )
        job = scene.stage(_learning_job, scoring.validation(scene, search, scene.before_cleaning, "learned"))
        return job if job.allowed else None

    @cached_property
    def learned_curve(self) -> ErrorCurve | None:
        """Only if it is ready, and better by more than noise."""
        if self._basis is not self:
            return self._basis.learned_curve
        if self.learning is None or not self.learning.results or self.scene.leaks:
            return None
        scene = self.scene
        weighted = scoring.weighted(scene, scene.stage(_only_result, self.learning), "learned")
        curve = scene.stage(score, weighted, self.curve.weights, self.curve.scoring, slot="learned")
        best = curve.estimate(curve.best_k)
        wins = best.is_clearly_below(self.judged.estimate(self.best_k)) and verdict.beats(
            best, curve.baseline
        )
        return curve if wins else None

    @property
    def learned_offer(self) -> str:
        if (curve := self.learned_curve) is None:
            return ""
        error = findings.reading(curve, curve.best_k)
        return f"KNN does clearly better with the learned metric: {error} at k = {curve.best_k}."

    @property
    def scores(self) -> str:
        if self._basis is not self:
            return self._basis.scores
        rows = " on the rows as they came" if self.uncleaned else ""
        parts = [verdict.scores(self.judged, self.best_k, self.references, rows)]
        names, allowed = list(REFERENCE_NAMES.values()), self.job.allowed // self.fits_per_model
        if (coming := names[len(self.references) : allowed]) and not self.job.problem:
            parts.append(f"Still to come: {' and '.join(coming)}.")
        if slow := names[allowed:]:
            parts.append(f"Not fitted, as that would be slow: {' and '.join(slow)}.")
        return " ".join(parts)

    @property
    def rare_class(self) -> str:
        """What is done about a rare class, and how much of it is found. Nothing if there is none."""
        if self._basis is not self:
            return self._basis.rare_class
        scene, rare = self.scene, self.scene.rare_class
        if rare is None:
            return ""
        assert scene.training_target is not None and scene.training_target.labels is not None
        label, sizes = scene.training_target.labels[rare], scene.training_target.sizes
        held_out = scoring.predictions(scene, self.curve, self.best_k, "best")
        found = findings.detection(Detection.among(held_out, rare), label, self.curve.validation.is_sampled)
        ranking = scoring.ranking(scene, self.curve, self.best_k, "best") if rare == scene.positive else None
        share = findings.share_of_rows(sizes[rare] / sizes.sum())
        sentences = [
            f"Only {share} of the rows have {scene.data.target} {quoted(label)}{self._remedies}.",
            f"At k = {self.best_k}, KNN {found}",
            findings.top_rows(ranking, label) if ranking else "",
        ]
        return " ".join(filter(None, sentences))

    @property
    def _remedies(self) -> str:
        remedies = ["votes are balanced by class"] if self.scene.class_weight else []
        if self.curve.scoring == "balanced_error":
            remedies.append("the error counts each class equally")
        return f", so {' and '.join(remedies)}" if remedies else ""

    @property
    def caveats(self) -> list[str]:
        """What holds for every figure that comes from the curve."""
        texts = [findings.after_cleaning(self.curve)] if self.uncleaned else []
        if adopted_error(self.scene):
            texts.append("The other errors are optimistic, because these rows also chose the features.")
        if len(self.scene.columns) < len(self.scene.usable):
            texts.append(
                f"Of {len(self.scene.usable):,} features, only those plotted count: {' and '.join(self.scene.columns)}."
            )
        if self.scene.threshold is not None:
            threshold = findings.share_of_rows(self.scene.threshold)
            texts.append(f"That is without your threshold of {threshold}, which everything below uses.")
        if self.k != self._basis.best_k:
            texts.append(f"Below, the chosen k = {self.k} is in use.")
        if self.curve.validation.is_sampled:
            texts.append(describe_sample(self.curve.validation))
        if len(self.curve.validation.folds.pairs[0][0]) < FEWEST_TO_BOOST:
            texts.append(f"Boosted trees learn nothing from fewer than {FEWEST_TO_BOOST} training rows.")
        if self.job.problem:
            texts.append(f"KNN is not compared with other models. {self.job.problem}")
        return texts

    @property
    def test_score(self) -> str:
        scene = self.scene
        if not len(scene.test_rows):
            return ""
        tested = scoring.test_curve(scene, self.curve)
        return findings.test_score(tested, self.k, scoring.uncleaned_test_curve(scene, self.curve))

    @property
    def details(self) -> list[str]:
        """The fine print of the curve."""
        scene, curve = self.scene, self.curve
        remarks = [remark for remark in curve.remarks if remark not in self.caveats]
        if scene.test_split and scene.plan.stratify and scene.data.task == "classification":
            is_stratified = scene.test_split.is_stratified
            remarks.append(
                f"The test set is {'stratified by class' if is_stratified else 'too small to stratify'}."
            )
        return [
            findings.pooling(curve),
            findings.columns_used(scene.columns),
            *findings.split_sizes(scene.plan, scene.split),
            *remarks,
            *findings.ties_and_outliers(curve, self.k),
        ]


def _reference_job(validation: Validation) -> Job[ReferenceFit]:
    fits = len(REFERENCE_NAMES) * fit_count(validation)
    predictions = 8 * len(REFERENCE_NAMES) * validation.scored_count * validation.target.width
    nbytes = size_of(validation, set()) + predictions
    linear, boosted = fit_seconds(validation)
    unasked = (
        fits if linear + boosted <= UNASKED_SECONDS else fit_count(validation) * (linear <= UNASKED_SECONDS)
    )
    return Job(fit_references(validation), fits, nbytes, linear + boosted, unasked)


def _learning_job(validation: Validation) -> Job[Validation]:
    nbytes = size_of(validation, set()) + 20 * validation.scored_count * validation.max_k
    seconds = validation_seconds(validation)
    return Job(map(scoring.searched, [validation]), 1, nbytes, seconds, int(seconds <= _LEARNING_SECONDS))


def _only_result(job: Job[Validation]) -> Validation:
    return job.results[0]


def _references(
    validation: Validation, job: Job[ReferenceFit], models: int, scoring: str
) -> dict[str, Estimate]:
    return score_references(validation, job.results[: models * fit_count(validation)], scoring)
