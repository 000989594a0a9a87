"""Everything that one map shows and can be asked about."""

import secrets
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from knnviz.analysis.projection import Projection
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
from knnviz.workspace.cache import Key, Store

MOST_DRAWN = 100_000
_MOST_LINKS = 5_000_000
_LINK_SECONDS, _PAGE_SECONDS = 8.0, 0.125
# The latest region grids' neighbours, so that a change of weights only counts their votes again.
_grids = Store(256 * 2**20)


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

    def page(self, number: int) -> NeighborLists:
        if number not in self._pages:
            self._pages[number] = self.search(self.drawn[number * self.page_size :][: self.page_size])
        return self._pages[number]

    def of_row(self, row: int, k: int) -> NeighborLists:
        """From its page, if that has been searched."""
        for place in np.flatnonzero(self.drawn == row) if k == self.k else ():
            number, within = divmod(int(place), self.page_size)
            if number in self._pages:
                return lists.one(self._pages[number], within)
        return self.model.search(self.features.take(np.array([row])), k, own=np.array([row]))

    def of_grid(self, projection: Projection, xs: np.ndarray, ys: np.ndarray, k: int) -> list[NeighborLists]:
        key = Key(_grids.key_of(self), projection.columns, xs.tobytes(), ys.tobytes(), k)
        return _grids.get(key, lambda: search_grid(self.model, projection, xs, ys, k))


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
    graph: Graph
    projection: Projection
    weights: str
    max_k: int
    title: str
    curve: CurvePanel
    token: str = field(default_factory=secrets.token_urlsafe)

    @property
    def model(self) -> Model:
        return self.graph.model

    @property
    def features(self) -> Features:
        return self.graph.features

    @property
    def plots_target(self) -> bool:
        """With one feature, regression has room to show its target and its fit."""
        return len(self.projection.columns) == 1 and self.data.task == "regression"

    @cached_property
    def positions(self) -> np.ndarray:
        positions = self.projection.positions(self.features)
        if self.plots_target and self.target:
            positions[:, 1] = self.data.y.fillna(self.model.target.values.mean())  # type: ignore[union-attr]
        return positions

    @cached_property
    def typical(self) -> Features:
        return typical_row(self.model.preprocessor, self.features.take(self.model.rows))

    @cached_property
    def on_screen(self) -> Index:
        """The training rows as the eye would judge their distances."""
        return Index(self.positions[self.model.rows] / self.projection.units, minkowski(2, 2))


@dataclass(frozen=True, eq=False)
class EmptyMapModel:
    """A sketch before its first point."""

    titles: list[str]
    token: str = field(default_factory=secrets.token_urlsafe)
