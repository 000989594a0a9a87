"""A scene's error curve, within a budget of work."""

from collections.abc import Callable, Hashable
from dataclasses import replace

import numpy as np

from knnviz.analysis.validation.curve import ErrorCurve, score
from knnviz.analysis.validation.folds import Folds
from knnviz.analysis.validation.predictions import Predictions, held_out_predictions
from knnviz.analysis.validation.searches import Validation
from knnviz.ui.scene import Scene
from knnviz.ui.widgets.progress import waiting

# Past this much searching, a sample of the held-out rows is scored.
BUDGET_SECONDS = 1.0
FEWEST_ROWS = 2000
# Searches with more neighbours than this in all are too large to keep.
_MOST_STORED = 6_000_000


def sample_size(scene: Scene) -> int | None:
    """How many held-out rows are scored, or None for all."""
    return _within(scene, BUDGET_SECONDS, sum(len(test) for _, test in scene.split.folds.pairs))


def training_sample(scene: Scene) -> int | None:
    """The same for the training error, which decides nothing and so gets less time."""
    return _within(scene, BUDGET_SECONDS / 4, len(scene.split.train))


def test_sample(scene: Scene) -> int | None:
    return _within(scene, BUDGET_SECONDS, len(scene.split.test))


def sampling_notes(scene: Scene) -> list[str]:
    sample = training_sample(scene)
    return [f"Training error is from a random {sample:,} rows."] if sample else []


def _within(scene: Scene, seconds: float, rows: int) -> int | None:
    affordable = min(scene.model.index.affordable(seconds, scene.max_k), _MOST_STORED // scene.max_k)
    return None if scene.choices.every_row else round_sample(affordable, rows)


def round_sample(affordable: int, rows: int) -> int | None:
    """A round number of rows near what can be afforded, or None where that is nearly all."""
    size = max(FEWEST_ROWS, round(affordable, 1 - len(str(affordable))))
    return size if rows > size * 1.25 else None


def curve(scene: Scene, sample: int | None) -> ErrorCurve:
    assert scene.target is not None
    choices, rules = scene.choices, (scene.max_k, scene.choices.drop_outliers, sample)
    validation = Validation(scene.features, scene.target, choices.distance, scene.split.folds, *rules)
    return _score(scene, "held-out rows", rules, lambda: validation)


def train_error(scene: Scene, held_out: ErrorCurve) -> np.ndarray:
    rules = len(held_out.k), training_sample(scene)
    return _score(scene, "training rows", rules, lambda: held_out.validation.on_training_rows(*rules)).error


def test_curve(scene: Scene, held_out: ErrorCurve) -> ErrorCurve:
    """The test set's error under a model of all training rows. Only its value at the chosen k is shown."""

    max_k, sample = len(held_out.k), test_sample(scene)

    def validation() -> Validation:
        folds = Folds([(np.sort(scene.split.train), scene.split.test)])
        return replace(held_out.validation, folds=folds, max_k=max_k, sample=sample, stored=())

    return _score(scene, "test set", (max_k, sample), validation)


def _score(scene: Scene, rows: str, rules: Hashable, validation: Callable[[], Validation]) -> ErrorCurve:
    """The searches are kept apart from the scores, so that other weights or another scoring reuse them."""
    key, weights = (scene.model_key, scene.plan, rules), scene.choices.weights

    def compute() -> ErrorCurve:
        with waiting(f"Scoring the {rows}"):
            searches = scene.remember(f"searches of the {rows}", key, lambda: _stored(validation()))
            return score(searches, weights, scene.scoring)

    return scene.remember(f"curve of the {rows}", (key, weights, scene.scoring), compute)


def predictions(scene: Scene, held_out: ErrorCurve, k: int) -> Predictions:
    def compute() -> Predictions:
        with waiting("Predicting the held-out rows"):
            return held_out_predictions(held_out.validation, held_out.weights, k)

    key = (scene.model_key, scene.plan, held_out.validation.sample, held_out.weights, k)
    return scene.remember("predictions", key, compute)


def _stored(validation: Validation) -> Validation:
    """With its searches done, unless they are too large to keep."""
    if sum(map(len, validation.held_out)) * validation.max_k > 1.25 * _MOST_STORED:
        return validation
    batches, sums = [], 0
    for batch in validation:
        batches.append(batch)
        if (sums := sums + len(batch.found.edge_sums)) > 2 * _MOST_STORED:  # Long ties among many classes.
            return validation
    return replace(validation, stored=tuple(batches))
