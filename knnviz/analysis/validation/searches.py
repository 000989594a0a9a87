"""The searches behind an error curve: one a fold, serving every k."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from knnviz.analysis import progress
from knnviz.analysis.validation.folds import Folds
from knnviz.analysis.validation.sampling import sample_by_class
from knnviz.engine.features import Features
from knnviz.engine.kernels.records import NeighborLists
from knnviz.engine.metrics import Distance
from knnviz.engine.model import Model, fit
from knnviz.engine.outliers import deciding_rows
from knnviz.engine.search import lists
from knnviz.engine.target import ClassWeight, Target
from knnviz.engine.threads import CORES, parallel_map
from knnviz.engine.votes import Votes, vote
from knnviz.errors import InputError

_FEW_NEIGHBORS, _FEW_CELLS, _MOST_CELLS_AT_ONCE = 2_000_000, 1_000_000, 25_000_000


@dataclass(frozen=True, eq=False)
class Batch:
    """Some of a fold's held-out rows, with their neighbours among its training rows."""

    fold: int
    rows: np.ndarray
    neighbors: NeighborLists
    training: np.ndarray  # the row that each number in those lists stands for
    target: Target  # of those rows
    outliers: int
    # Under leave-one-out, the class of each row that is also a training row.
    left_out: np.ndarray | None = None

    def vote(
        self, weights: str, k: int | None = None, *, shares: bool = False, part: slice = slice(None)
    ) -> Votes:
        left_out = None if self.left_out is None else self.left_out[part]
        return vote(
            lists.some(self.neighbors, part), self.target, weights, k, shares=shares, left_out=left_out
        )


@dataclass(frozen=True, eq=False)
class Validation:
    """Yields its batches afresh on each pass, in bounded memory, unless `stored` holds them."""

    features: Features
    target: Target
    distance: Distance
    folds: Folds
    max_k: int
    drop_outliers: bool = False
    sample: int | None = None
    stored: tuple[Batch, ...] = ()
    training_target: Target | None = (
        None  # what the model learns from, where that is not what it is scored on
    )

    @cached_property
    def rows(self) -> np.ndarray:
        """The rows that are in any fold."""
        return np.flatnonzero(
            np.bincount(np.concatenate([np.concatenate(pair) for pair in self.folds.pairs]))
        )

    @cached_property
    def held_out(self) -> list[np.ndarray]:
        """The rows that are scored in each fold."""
        tests = [test for _, test in self.folds.pairs]
        rows = np.concatenate(tests)
        if self.sample is None or self.sample >= len(rows):
            return tests
        chosen = sample_by_class(self.target.classes[rows], self.sample)
        masks = np.split(chosen, np.cumsum([len(test) for test in tests])[:-1])
        return [test[mask] for test, mask in zip(tests, masks, strict=True)]

    @cached_property
    def sample_weights(self) -> np.ndarray:
        """For each class, how many held-out rows one scored row stands for."""
        tests = [test for _, test in self.folds.pairs]
        whole, scored = (self.target.take(np.concatenate(rows)).sizes for rows in (tests, self.held_out))
        return np.where(scored > 0, whole / np.maximum(scored, 1), 1)

    @property
    def is_sampled(self) -> bool:
        return self.scored_count < self.held_out_count

    @property
    def scored_count(self) -> int:
        return sum(map(len, self.held_out))

    @property
    def held_out_count(self) -> int:
        return self.folds.held_out_count

    @cached_property
    def largest_k(self) -> int:
        """The largest k that every fold has rows for, before any outliers go."""
        return min(self.max_k, *(len(train) - self.folds.leave_one_out for train, _ in self.folds.pairs))

    def __iter__(self) -> Iterator[Batch]:
        return iter(self.stored) if self.stored else self._search()

    def _search(self) -> Iterator[Batch]:
        is_learned = self.distance.metric == "learned"
        if is_learned and self.folds.leave_one_out:
            raise InputError(
                "Leave-one-out would have to learn the metric again for every row. Use k-fold validation."
            )
        count, done, total = len(self.held_out), 0, self.scored_count
        cells = len(self.features) * self.features.schema.prepared_width
        # Preparing a fold takes one core. Where that is much of its time, each core takes a fold of its own.
        listed = total * max(self.largest_k, self.target.width)
        brief = listed <= _FEW_NEIGHBORS and (cells <= _FEW_CELLS or total <= len(self.features) // 5)
        folds: Iterable[Iterable[Batch]] = (self.search_fold(fold) for fold in range(count))
        if brief and count > CORES and cells * CORES <= _MOST_CELLS_AT_ONCE:
            folds = parallel_map(lambda fold: list(self.search_fold(fold)), count)
        for batch in chain.from_iterable(folds):
            done += len(batch.rows)
            progress.report(done / total)
            yield batch

    def search_fold(self, fold: int) -> Iterator[Batch]:
        alone = self.folds.leave_one_out
        for model, test in self._models(fold):
            k = min(self.largest_k, len(model.rows) - alone)
            if k < 1:
                raise InputError("No training rows are left without the outliers. Keep them in.")
            for part in model.index.batches(len(test), k):
                rows = test[part]
                found = model.search(self.features.take(rows), k, own=rows if alone else None)
                left_out = model.classes_of(rows) if alone else None
                yield Batch(fold, rows, found, model.rows, model.target, len(model.outliers), left_out)

    def _models(self, fold: int) -> Iterator[tuple[Model, np.ndarray]]:
        """The fold's model and held-out rows. Leave-one-out refits where a row's own label would change the model."""
        target = self.training_target or self.target
        train = self.folds.pairs[fold][0]
        test = self.held_out[fold]
        model = fit(self.features, target, self.distance, train, self.drop_outliers)
        if self.folds.leave_one_out and len(model.far) and not target.is_regression:
            for deciding in deciding_rows(train, model.far, target):
                if len(rows := np.intersect1d(test, deciding)):
                    yield fit(self.features, target, self.distance, train, True, unlabelled=rows[0]), rows
                    test = np.setdiff1d(test, rows)
        yield model, test

    def model_that_predicted(self, row: int) -> Model | None:
        """That of the fold in which this row is scored, if it is in any."""
        folds = (fold for fold, rows in enumerate(self.held_out) if row in rows)
        return next((model for fold in folds for model, rows in self._models(fold) if row in rows), None)

    def weighted(self, class_weight: ClassWeight) -> "Validation":
        """The same searches, with other class weights."""
        if class_weight == self.target.class_weight:
            return self

        def weigh(target: Target) -> Target:
            return replace(target, class_weight=class_weight)

        return replace(
            self,
            target=weigh(self.target),
            training_target=self.training_target and weigh(self.training_target),
            stored=tuple(replace(batch, target=weigh(batch.target)) for batch in self.stored),
        )

    def on_training_rows(self, max_k: int, sample: int | None) -> "Validation":
        """The same rows scored by a model that has seen them all, each being its own neighbour."""
        folds = Folds([(self.rows, self.rows)])
        return replace(self, folds=folds, max_k=max_k, sample=sample, stored=())
