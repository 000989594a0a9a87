"""A scene's error curve, within a budget of work."""

from dataclasses import replace

import numpy as np

from knnviz.analysis.curve import ErrorCurve, score
from knnviz.analysis.folds import Folds
from knnviz.analysis.predictions import Predictions, held_out_predictions
from knnviz.analysis.validation import Validation
from knnviz.ui.scene import Scene
from knnviz.ui.waiting import waiting

# Past this much searching, a sample of the held-out rows is scored.
BUDGET_SECONDS = 1.0
_FEWEST_ROWS = 2000
# Searches with more neighbours than this in all are too large to keep.
_MOST_STORED = 6_000_000


def sample_size(scene: Scene) -> int | None:
    """How many held-out rows are scored, or None for all."""
    return _within(scene, BUDGET_SECONDS, sum(len(test) for _, test in scene.split.folds.pairs))


def training_sample(scene: Scene) -> int | None:
    """The same for the training error, which decides nothing and so gets less time."""
    return _within(scene, BUDGET_SECONDS / 4, len(scene.split.train))


def sampling_notes(scene: Scene) -> list[str]:
    sample = training_sample(scene)
    return [f"Training error is from a random {sample:,} rows."] if sample else []


def _within(scene: Scene, seconds: float, rows: int) -> int | None:
    affordable = min(scene.model.index.affordable(seconds, scene.max_k), _MOST_STORED // scene.max_k)
    size = max(_FEWEST_ROWS, round(affordable, 1 - len(str(affordable))))
    return None if scene.choices.every_row or rows <= size * 1.25 else size


def curve(scene: Scene, sample: int | None) -> ErrorCurve:
    choices, key = scene.choices, (scene.model_key, scene.plan, scene.max_k, sample)

    def search() -> Validation:
        assert scene.target is not None
        rules = (scene.max_k, choices.drop_outliers, sample)
        return _stored(Validation(scene.features, scene.target, choices.distance, scene.split.folds, *rules))

    def compute() -> ErrorCurve:
        with waiting("Scoring the held-out rows"):
            return score(scene.remember("searches", key, search), choices.weights, scene.scoring)

    return scene.remember("curve", (key, choices.weights, scene.scoring), compute)


def train_error(scene: Scene, held_out: ErrorCurve) -> np.ndarray:
    rules = len(held_out.k), training_sample(scene)
    key = (scene.model_key, scene.plan, rules)

    def compute() -> np.ndarray:
        with waiting("Scoring the training rows"):
            searches = scene.remember(
                "training", key, lambda: _stored(held_out.validation.on_training_rows(*rules))
            )
            return score(searches, held_out.weights, held_out.scoring).error

    return scene.remember("train error", (key, held_out.weights, held_out.scoring), compute)


def test_curve(scene: Scene, held_out: ErrorCurve) -> ErrorCurve:
    """The test set's error under a model of all training rows. Only its value at the chosen k is shown."""
    validation = held_out.validation
    key = (scene.model_key, len(held_out.k), validation.sample)

    def search() -> Validation:
        folds = Folds([(np.sort(scene.split.train), scene.split.test)])
        return _stored(replace(validation, folds=folds, max_k=len(held_out.k), stored=()))

    def compute() -> ErrorCurve:
        with waiting("Scoring the test set"):
            return score(scene.remember("test searches", key, search), held_out.weights, held_out.scoring)

    return scene.remember("test curve", (key, held_out.weights, held_out.scoring), compute)


def predictions(scene: Scene, held_out: ErrorCurve, k: int) -> Predictions:
    def compute() -> Predictions:
        with waiting("Predicting the held-out rows"):
            return held_out_predictions(held_out.validation, held_out.weights, k)

    key = (scene.model_key, scene.plan, held_out.validation.sample, held_out.weights, k)
    return scene.remember("predictions", key, compute)


def _stored(validation: Validation) -> Validation:
    cells = sum(map(len, validation.held_out)) * validation.max_k
    return replace(validation, stored=tuple(validation)) if cells <= 1.25 * _MOST_STORED else validation
