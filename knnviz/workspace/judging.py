"""A scene's verdict: its curve beside the baseline and other models, and what becomes of a rare class."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from knnviz.analysis.validation import findings, verdict
from knnviz.analysis.validation.curve import ErrorCurve, describe_sample
from knnviz.analysis.validation.references import (
    FEWEST_TO_BOOST,
    REFERENCE_NAMES,
    ReferenceFit,
    fit_count,
    fit_references,
    fit_seconds,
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
from knnviz.workspace.scene import Scene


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
        model = self.scene.settings.model
        preparation = (
            Distance("gower") if model.metric == "gower" else Distance(scaling=model.distance.scaling)
        )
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
        return verdict.headline(self.judged, self.best_k, self.references, self.scene.leaks)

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
        assert held_out.actual is not None
        pair = np.bincount(
            2 * (held_out.actual == rare) + (held_out.predicted == rare), held_out.stands_for, 4
        )
        found = findings.detection(
            Detection.of(pair.reshape(2, 2), 1), label, self.curve.validation.is_sampled
        )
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


def _references(
    validation: Validation, job: Job[ReferenceFit], models: int, scoring: str
) -> dict[str, Estimate]:
    return score_references(validation, job.results[: models * fit_count(validation)], scoring)
