"""Everything that one map shows and can be asked about."""

import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from knnviz.analysis.layout import lay_out
from knnviz.analysis.projection import Projection, jittered
from knnviz.analysis.regions import search_grid
from knnviz.analysis.validation.folds import SEED
from knnviz.data.dataset import Dataset
from knnviz.engine.features import Features
from knnviz.engine.kernels.records import NeighborLists
from knnviz.engine.metrics import minkowski
from knnviz.engine.model import Model
from knnviz.engine.preprocessing import typical_row
from knnviz.engine.search import lists
from knnviz.engine.search.index import Index
from knnviz.engine.target import Target
from knnviz.errors import InputError
from knnviz.map.table import NeighborTable
from knnviz.workspace.background import SPARE_CORES
from knnviz.workspace.cache import Key, Store

MOST_DRAWN = 100_000
_MOST_LINKS = 5_000_000
_LINK_SECONDS, _PAGE_SECONDS = 8.0, 0.125
# The latest region grids' neighbours, so that a change of weights only counts their votes again.
_grids = Store(256 * 2**20)
_MOST_SUBSETS = 8


class Graph:
    """The rows that are drawn and their neighbours among all rows, searched a page at a time when asked for."""

    def __init__(
        self,
        model: Model,
        features: Features,
        max_k: int,
        most_drawn: int = MOST_DRAWN,
        first: np.ndarray | None = None,
    ) -> None:
        """Where not all rows can be drawn, those marked in `first` are preferred."""
        self.model, self.features, self.token = model, features, secrets.token_urlsafe()
        self.k = min(max_k, len(model.rows) - 1)
        affordable = max(2000, model.index.affordable(_LINK_SECONDS, max_k))
        # In random order, so that no class is buried under a later one.
        order = np.random.default_rng(SEED).permutation(len(features))
        if first is not None:
            order = order[np.argsort(~first[order], kind="stable")]
        self.drawn = order[: min(affordable, most_drawn, _MOST_LINKS // max_k)]
        self.page_size = model.index.batch_size(max_k, _PAGE_SECONDS)
        self.page_count = -(-len(self.drawn) // self.page_size) if self.k else 0
        self._pages: dict[int, NeighborLists] = {}

    @property
    def nbytes(self) -> int:
        return 30 * len(self.drawn) * self.k + 3 * self.model.index.points.nbytes

    def search(self, rows: np.ndarray) -> NeighborLists:
        return self.model.search(self.features.take(rows), self.k, own=rows)

    def rows_of_page(self, number: int) -> np.ndarray:
        return self.drawn[number * self.page_size :][: self.page_size]

    def page(self, number: int) -> NeighborLists:
        if number not in self._pages:
            self._pages[number] = self.search(self.rows_of_page(number))
        return self._pages[number]

    def of_row(self, row: int, k: int) -> NeighborLists:
        """From its page, if that has been searched."""
        for place in np.flatnonzero(self.drawn == row) if k == self.k else ():
            number, within = divmod(int(place), self.page_size)
            if number in self._pages:
                return lists.some(self._pages[number], slice(within, within + 1))
        return self.model.search(self.features.take(np.array([row])), k, own=np.array([row]))

    def of_grid(self, projection: Projection, xs: np.ndarray, ys: np.ndarray, k: int) -> list[NeighborLists]:
        key = Key(_grids.key_of(self), projection.columns, xs.tobytes(), ys.tobytes(), k)
        return _grids.get(key, lambda: search_grid(self.model, projection, xs, ys, k))


class Layout:
    """The t-SNE of all rows, worked out once, when it is first asked for."""

    def __init__(self, model: Model, features: Features) -> None:
        self.model, self.features = model, features
        self.nbytes = 16 * len(features)
        self.projection: Projection | None = None
        self._lock = threading.Lock()

    def finish(self) -> Projection:
        with self._lock:
            if self.projection is None:
                preprocessor = self.model.preprocessor
                with SPARE_CORES:
                    places = lay_out(preprocessor.transform(self.features), preprocessor.norm)
                self.projection = Projection(
                    preprocessor, ("t-SNE 1", "t-SNE 2"), (), np.ones(2), places=places
                )
        return self.projection


@dataclass(frozen=True)
class Looks:
    """The settings that change only what the map shows."""

    view: str = "axes"
    colour: str | None = None
    mistakes: bool = False
    same: str | None = None
    may_jitter: bool = True
    linear: bool = False


@dataclass(frozen=True, eq=False)
class Fold:
    """A row, and the model that predicted it in cross-validation."""

    row: int
    model: Model


@dataclass(frozen=True)
class CurvePanel:
    """The curve beside the map, or why there is none."""

    figure: str | None = None  # Plotly's JSON
    readings: tuple[str, ...] = ()  # one for each k
    note: str = ""
    problem: str | None = None


@dataclass(frozen=True, eq=False)
class MapModel:
    """Rows are positions in the table. People see their numbers, which `features.rows` holds."""

    data: Dataset
    target: Target | None  # with the test set hidden
    test_rows: np.ndarray
    whole_target: Target | None  # only to judge the predictions of those
    graph: Graph
    model: Model  # the graph's, with the class weights
    projection: Projection
    weights: str
    max_k: int
    title: str
    curve: CurvePanel
    looks: Looks
    layout: Layout | None = None  # while it is awaited, the projection is principal components
    fold: Fold | None = None
    token: str = field(default_factory=secrets.token_urlsafe)

    @property
    def features(self) -> Features:
        return self.graph.features

    @property
    def plots_target(self) -> bool:
        """With one feature, regression has room to show its target and its fit."""
        return len(self.projection.columns) == 1 and self.data.task == "regression"

    @property
    def marks_test_mistakes(self) -> bool:
        """Whether the rows are coloured by class, with crosses for the test set's mistakes."""
        is_by_class = (
            self.data.task == "classification" and self.looks.colour is None and not self.looks.mistakes
        )
        return is_by_class and bool(len(self.test_rows))

    @property
    def colours_follow_k(self) -> bool:
        return self.looks.mistakes or self.marks_test_mistakes

    @property
    def current(self) -> "MapModel":
        """With the layout, once it is ready."""
        return self.finished if self.layout and self.layout.projection else self

    @property
    def finished(self) -> "MapModel":
        """With the layout, which this may have to wait for."""
        if self.layout is None:
            return self
        self.layout.finish()  # Not inside the cached property, whose lock all maps share.
        return self._laid_out

    @cached_property
    def _laid_out(self) -> "MapModel":
        assert self.layout is not None
        return replace(self, projection=self.layout.finish(), layout=None)

    @property
    def can_query(self) -> bool:
        """Whether a place on the map stands for a row."""
        is_placed = self.looks.view in ("axes", "pca") and self.projection.places is None
        return is_placed and self.looks.same is None and bool(self.features.numbers.shape[1])

    @property
    def has_regions(self) -> bool:
        is_of_the_target = self.looks.colour is None and self.target is not None
        return self.projection.shows_all_features and is_of_the_target and self.looks.same is None

    @property
    def has_equal_axes(self) -> bool:
        """Only where a length on screen stands for a distance."""
        if self.looks.view != "axes":
            return True
        is_learned = self.model.preprocessor.learned is not None
        return self.projection.shows_all_features and len(self.projection.columns) == 2 and not is_learned

    @cached_property
    def units(self) -> np.ndarray:
        """The lengths along the two axes that look alike."""
        spans = np.ptp(self.positions, axis=0)
        return self.projection.units if self.has_equal_axes else np.where(spans > 0, spans, 1)

    @cached_property
    def places(self) -> np.ndarray:
        """Where the rows truly stand."""
        places = self.projection.positions(self.features)
        if self.plots_target and self.target:
            places[:, 1] = self.data.y.fillna(self.model.target.values.mean())  # type: ignore[union-attr]
        return places

    @cached_property
    def positions(self) -> np.ndarray:
        """Where they are drawn."""
        if not self.looks.may_jitter or self.looks.view == "neighborhood":
            return self.places
        is_category = np.array([bool(ticks) for ticks in self.projection.ticks])
        return jittered(self.places, is_category, self.projection.shows_all_features)

    @cached_property
    def table(self) -> NeighborTable:
        plotted = self.projection.titles if self.looks.view == "axes" else ()
        return NeighborTable(self.data, self.features, self.model.preprocessor, plotted, self.looks.same)

    def model_for(self, row: int) -> Model:
        """The model in which a row's neighbours are sought."""
        if self.fold is not None and self.fold.row == row:
            return self.fold.model
        return self.model if self.looks.same is None else self._model_of_group(int(self._groups[row]))

    @cached_property
    def _groups(self) -> np.ndarray:
        return pd.factorize(self.data.table[self.looks.same])[0]

    @cached_property
    def _model_of_group(self) -> Callable[[int], Model]:
        model, groups = self.model, self._groups

        @lru_cache(_MOST_SUBSETS)
        def among(group: int) -> Model:
            if not (groups[model.rows] == group).any():
                raise InputError("No training row has the same value, so this one has no neighbours.")
            return model.among(groups == group)

        return among

    @cached_property
    def typical(self) -> Features:
        return typical_row(self.model.preprocessor, self.features.take(self.model.rows))

    @cached_property
    def on_screen(self) -> Index:
        """The training rows as the eye would judge their distances."""
        return Index(self.positions[self.model.rows] / self.units, minkowski(2, 2))


@dataclass(frozen=True, eq=False)
class EmptyMapModel:
    """A sketch before its first point."""

    titles: list[str]
    token: str = field(default_factory=secrets.token_urlsafe)
