"""A scene's error curves, within a budget of work."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from knnviz.analysis.validation.curve import ErrorCurve, score
from knnviz.analysis.validation.folds import Folds
from knnviz.analysis.validation.predictions import Predictions, held_out_predictions
from knnviz.analysis.validation.searches import Validation
from knnviz.analysis.validation.splits import Plan, Split, with_excluded_rows_held_out
from knnviz.analysis.validation.thresholds import Ranking, rank_rows
from knnviz.data.dataset import Dataset
from knnviz.engine.class_weights import with_class_weight
from knnviz.engine.features import Features
from knnviz.engine.metrics import Distance, minkowski
from knnviz.engine.search.cost import seconds_per_query
from knnviz.engine.target import Target, encode_target
from knnviz.workspace.scene import Scene

# Past this much searching, a sample of the held-out rows is scored.
BUDGET_SECONDS = 1.0
FEWEST_ROWS = 2000
# Searches with more neighbours than this in all are too large to keep.
_MOST_STORED = 6_000_000


@dataclass(frozen=True)
class Search:
    """Which rows are scored, and how their neighbours are found."""

    rows: str  # "held-out rows", "training rows" or "test set"
    distance: Distance
    drop_outliers: bool
    max_k: int
    sample: int | None


def sample_size(scene: Scene) -> int | None:
    """How many held-out rows are scored, or None for all."""
    return _within(scene, BUDGET_SECONDS, scene.split.folds.held_out_count)


def training_sample(scene: Scene) -> int | None:
    """The same for the training error, which decides nothing and so gets less time."""
    return _within(scene, BUDGET_SECONDS / 4, len(scene.split.train))


def test_sample(scene: Scene) -> int | None:
    return _within(scene, BUDGET_SECONDS, len(scene.split.test))


def sampling_notes(scene: Scene) -> list[str]:
    sample = training_sample(scene)
    return [f"Training error is from a random {sample:,} rows."] if sample else []


def shared_sample_size(scene: Scene, distances: Iterable[Distance]) -> int | None:
    """One size that suits all of these distances, whichever of them is in use."""
    shape = len(scene.split.train), scene.features.schema.prepared_width
    seconds = max(
        seconds_per_query(shape, minkowski(each.power, shape[1]), scene.max_k) for each in distances
    )
    return _rounded(scene, int(BUDGET_SECONDS / seconds), scene.split.folds.held_out_count)


def _within(scene: Scene, seconds: float, rows: int) -> int | None:
    return _rounded(scene, scene.model.index.affordable(seconds, scene.max_k), rows)


def _rounded(scene: Scene, affordable: int, rows: int) -> int | None:
    affordable = min(affordable, _MOST_STORED // scene.max_k)
    return None if scene.settings.validation.every_row else round_sample(affordable, rows)


def round_sample(affordable: int, rows: int) -> int | None:
    """A round number of rows near what can be afforded, or None where that is nearly all."""
    size = max(FEWEST_ROWS, round(affordable, 1 - len(str(affordable))))
    return size if rows > size * 1.25 else None


def curve(scene: Scene, sample: int | None) -> ErrorCurve:
    return _score(scene, "held-out rows", scene.max_k, sample)


def held_out_curve(scene: Scene) -> ErrorCurve:
    """The curve that every page shows."""
    return curve(scene, sample_size(scene))


def chosen_k(scene: Scene, held_out: ErrorCurve) -> int:
    """The k in use or, where a training fold has too few rows for that, the curve's last."""
    return min(scene.settings.model.k, len(held_out.k))


def training_curve(scene: Scene, held_out: ErrorCurve) -> ErrorCurve:
    return _score(scene, "training rows", len(held_out.k), training_sample(scene))


def test_curve(scene: Scene, held_out: ErrorCurve) -> ErrorCurve:
    """The test set's error under a model of all training rows. Only its value at the chosen k is shown."""
    return _score(scene, "test set", len(held_out.k), test_sample(scene))


def uncleaned_curve(scene: Scene, held_out: ErrorCurve) -> ErrorCurve | None:
    """After rows were excluded or relabelled: trained as cleaned, but with every held-out row scored as it came."""
    if scene.before_cleaning is None:
        return None
    return _score(scene, "held-out rows", len(held_out.k), held_out.validation.sample, scene.before_cleaning)


def uncleaned_test_curve(scene: Scene, held_out: ErrorCurve) -> ErrorCurve | None:
    """The same for the test set, if any of its rows was excluded or relabelled."""
    before = scene.before_cleaning
    if before is None or before.data.y is None or scene.data.y is None:
        return None
    came, now = before.data.y.iloc[before.test_rows], scene.data.y.iloc[scene.test_rows]
    if came.to_dict() == now.to_dict():
        return None
    return _score(scene, "test set", len(held_out.k), test_sample(scene), before)


def _score(
    scene: Scene, rows: str, max_k: int, sample: int | None, before: Scene | None = None
) -> ErrorCurve:
    """The searches are kept apart from the scores, so that other weights or another scoring reuse them."""
    model, doing = scene.settings.model, f"Scoring the {rows}"
    search = Search(rows, model.distance, model.drop_outliers, max_k, sample)
    slot = f"{rows} as they came" if before else rows
    searches = scene.stage(searched, validation(scene, search, before), slot=slot, doing=doing)
    return scene.stage(
        score, weighted(scene, searches, slot), model.weights, scene.scoring, slot=slot, doing=doing
    )


def weighted(scene: Scene, made: Validation, slot: str) -> Validation:
    """With the scene's class weights. Rows as they came may have more classes, so weights go by label."""
    class_weight = scene.class_weight
    if isinstance(class_weight, tuple):
        assert scene.target is not None and scene.target.labels is not None
        by_label = dict(zip(scene.target.labels, class_weight, strict=True))
        class_weight = with_class_weight(made.target, by_label).class_weight
    return scene.stage(Validation.weighted, made, class_weight, slot=slot) if class_weight else made


def validation(scene: Scene, search: Search, before: Scene | None = None, slot: str = "") -> Validation:
    """Not yet searched. With the scene from `before` rows were excluded or relabelled, it scores those rows."""
    slot = slot or search.rows
    if before is None:
        return scene.stage(_validation, scene.features, scene.target, scene.split, search, slot=slot)
    split = scene.stage(_uncleaned_split, scene.plan, before.data, before.split, scene.data, scene.split)
    return scene.stage(
        _uncleaned_validation, before.features, before.data, scene.data, split, search, slot=slot
    )


def _uncleaned_split(plan: Plan, before: Dataset, old: Split, after: Dataset, new: Split) -> Split:
    return with_excluded_rows_held_out(plan, old, new, before.table.index.get_indexer(after.table.index))


def _uncleaned_validation(
    features: Features, before: Dataset, after: Dataset, split: Split, search: Search
) -> Validation:
    assert before.task is not None
    assert after.y is not None
    rows = np.arange(len(before.table))
    # Encoded together, so that a class has one number in both. An excluded row has no target afterwards.
    joined = pd.concat([before.y, after.y.astype(object).reindex(before.table.index)])
    both = encode_target(joined, before.task, len(joined))
    target, cleaned = both.take(rows), both.take(len(rows) + rows)
    return replace(_validation(features, target, split, search), training_target=cleaned)


def _validation(features: Features, target: Target, split: Split, search: Search) -> Validation:
    folds = Folds([(np.sort(split.train), split.test)]) if search.rows == "test set" else split.folds
    made = Validation(
        features, target, search.distance, folds, search.max_k, search.drop_outliers, search.sample
    )
    return made.on_training_rows(search.max_k, search.sample) if search.rows == "training rows" else made


def searched(validation: Validation) -> Validation:
    """With its searches done, unless they are too large to keep."""
    if validation.scored_count * validation.max_k > 1.25 * _MOST_STORED:
        return validation
    batches, sums = [], 0
    for batch in validation:
        batches.append(batch)
        if (
            sums := sums + len(batch.neighbors.edge_sums)
        ) > 2 * _MOST_STORED:  # Long ties among many classes.
            return validation
    return replace(validation, stored=tuple(batches))


def predictions(scene: Scene, curve: ErrorCurve, k: int, slot: str = "") -> Predictions:
    doing = "Predicting the held-out rows"
    return scene.stage(held_out_predictions, curve.validation, curve.weights, k, slot=slot, doing=doing)


def ranking(scene: Scene, curve: ErrorCurve, k: int, slot: str = "") -> Ranking | None:
    """The scored rows in the order of their votes for the positive class, if they are of two classes."""
    if scene.positive is None or curve.validation.target.width != 2:
        return None
    made = scene.stage(_ranking, curve.validation, curve.weights, k, scene.positive, slot=slot)
    return made if made.has_both_classes else None


def _ranking(made: Validation, weights: str, k: int, positive: int) -> Ranking:
    return rank_rows(held_out_predictions(made.weighted(None), weights, k), positive)
