"""Curves side by side: of other settings on identical folds, and of the table before and after its changes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from knnviz.analysis.validation.curve import ErrorCurve
from knnviz.data.changes import DropColumn, MarkMissing, RowChange
from knnviz.errors import InputError
from knnviz.workspace import scoring
from knnviz.workspace.scene import Scene
from knnviz.workspace.settings import OPTIONS, ModelSettings, PageSettings


@dataclass(frozen=True)
class Candidate:
    metric: str
    scaling: str
    weights: str

    @classmethod
    def of(cls, model: ModelSettings) -> "Candidate":
        return cls(model.metric, model.scaling_used, model.weights)

    @property
    def label(self) -> str:
        metric, scaling, weights = (OPTIONS[name][value] for name, value in vars(self).items())
        return f"{metric}, {'unscaled' if self.scaling == 'none' else scaling.lower()}, {weights.lower()}"


@dataclass(frozen=True, eq=False)
class Outcome:
    candidate: Candidate
    curve: ErrorCurve
    uncleaned: ErrorCurve | None


def candidates(settings: PageSettings) -> list[Candidate]:
    """Every combination that was asked for, less those that come to the same."""
    every = product(settings.compared_metrics, settings.compared_scalings, settings.compared_weights)
    models = (
        ModelSettings(metric=metric, scaling=scaling, weights=weights) for metric, scaling, weights in every
    )
    return list(dict.fromkeys(map(Candidate.of, models)))


def compare(scene: Scene) -> Iterator[Outcome | str]:
    """Each candidate's curves, or a sentence that says why it has none.

    The rows and the range of k owe nothing to the settings that adopting a candidate changes.
    """
    rivals = {
        candidate: replace(scene.with_settings(k=1, **vars(candidate)), name="compared")
        for candidate in candidates(scene.settings.pages)
    }
    distances = [rival.settings.model.distance for rival in rivals.values()]
    for candidate, rival in rivals.items():
        sample = scoring.shared_sample_size(rival, distances)
        try:
            curve = scoring.curve(rival, sample)
            yield Outcome(candidate, curve, scoring.uncleaned_curve(rival, curve))
        except InputError as error:
            yield f"{candidate.label} is left out. {error}"


def ranked(outcomes: list[Outcome]) -> list[Outcome]:
    return sorted(outcomes, key=lambda outcome: outcome.curve.error.min())


def before_and_after(scene: Scene) -> dict[str, ErrorCurve]:
    """The curves without and with the changes to rows, cells and dropped columns, if there are any."""
    before = scene.without(RowChange | MarkMissing | DropColumn, "before the changes")
    if before is scene or scene.target is None or before.data.task != scene.data.task:
        return {}
    sample = scoring.sample_size(scene)
    before = before.with_settings(scoring=scene.scoring)  # A change can make a class rare, or no longer so.
    curves = {"Before": scoring.curve(before, sample), "After": scoring.curve(scene, sample)}
    if uncleaned := scoring.uncleaned_curve(scene, curves["After"]):
        curves["After, on rows as they came"] = uncleaned
    return curves
