"""The table under inspection: the visitor's data, their changes to it, and the report on what is left."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import streamlit as st

from knnviz.analysis.inspection import Report, examine
from knnviz.analysis.inspection.cleaning import Blank, Drop, Relabel, Step, edited, kept
from knnviz.analysis.projection import Plane, default_plane
from knnviz.analysis.validation.folds import SEED
from knnviz.engine.features import Features, encode_features
from knnviz.engine.outliers import OUTLIER_NEIGHBOURS
from knnviz.engine.target import Target, encode_target
from knnviz.errors import InputError
from knnviz.ui import scene
from knnviz.ui.scene import Scene
from knnviz.ui.scoring import FEWEST_ROWS, round_sample
from knnviz.ui.widgets.progress import waiting

# Past this much searching, or this many rows, a sample is inspected unless the visitor asks for all.
_BUDGET_SECONDS = 3.0
_MOST_ROWS = 100_000


@dataclass
class Desk:
    """What the visitor has done on this page. It outlives the page, but not the data."""

    digest: str
    steps: tuple[Step, ...] = ()
    every_row: bool = False
    tab: str = ""  # the one that the page opens on

    def do(self, step: Step) -> None:
        if step not in self.steps[-1:]:  # A double click asks once.
            self.steps += (step,)

    def undo(self) -> None:
        self.steps = self.steps[:-1]


@dataclass(frozen=True, eq=False)
class Case:
    scene: Scene
    desk: Desk

    @cached_property
    def table(self) -> pd.DataFrame:
        """Every row, excluded or not, after the other changes."""
        return edited(self.scene.data.table, self.desk.steps)

    @cached_property
    def columns(self) -> list[str]:
        if names := [name for name in self.scene.usable if name in self.table]:
            return names
        raise InputError("Every feature has been dropped, so there is no distance. Undo the last change.")

    def _steps(self, *kinds: type) -> tuple[Step, ...]:
        return tuple(step for step in self.desk.steps if isinstance(step, kinds))

    @cached_property
    def features(self) -> Features:
        if not (steps := self._steps(Blank, Drop)):
            return self.scene.features
        key = (self.scene.columns, steps)
        return self.scene.remember("cleaned features", key, lambda: encode_features(self.table[self.columns]))

    @cached_property
    def target(self) -> Target | None:
        data, task = self.scene.data, self.scene.data.task
        if not (steps := self._steps(Relabel)) or task is None:
            return self.scene.target
        return self.scene.remember(
            "cleaned target", steps, lambda: encode_target(self.table[data.target], task, len(data.table))
        )

    @cached_property
    def open_rows(self) -> np.ndarray:
        """The rows outside the test set, which must play no part in any choice."""
        return np.delete(np.arange(len(self.table)), self.scene.test_rows)

    @cached_property
    def sample_size(self) -> int | None:
        """How many rows can be inspected promptly, or None if all can."""
        if (count := len(self.open_rows)) <= FEWEST_ROWS:
            return None
        index = self.scene.with_choices(drop_outliers=False).model.index
        # Fewer rows make both fewer queries and cheaper ones.
        size = int(np.sqrt(float(index.affordable(_BUDGET_SECONDS, OUTLIER_NEIGHBOURS)) * count))
        return round_sample(min(size, _MOST_ROWS), count)

    @cached_property
    def key(self) -> Hashable:
        size = None if self.desk.every_row else self.sample_size
        test = self.scene.plan if len(self.scene.test_rows) else None
        return self.scene.columns, self.scene.choices.distance, test, self.desk.steps, size

    @cached_property
    def report(self) -> Report:
        """Its row labels are positions in the original table."""
        return self.scene.remember("inspection", self.key, self._inspect)

    def _inspect(self) -> Report:
        rows = self.open_rows
        if self.sample_size and not self.desk.every_row:
            rows = np.sort(np.random.default_rng(SEED).choice(rows, self.sample_size, replace=False))
        rows = rows[kept(len(self.table), self.desk.steps)[rows]]
        if len(rows) < 2 and self.desk.steps:
            raise InputError("Too few rows are left to compare. Undo the last change.")
        with waiting("Inspecting the rows"):
            target = self.target and self.target.take(rows)
            return examine(self.features.take(rows), target, self.scene.choices.distance, pd.Index(rows))

    @cached_property
    def plane(self) -> Plane:
        report = self.report
        return self.scene.remember(
            "inspected plane", self.key, lambda: default_plane(report.preprocessor, report.features)
        )

    def widget_key(self, name: str) -> str:
        """A key that changes with the report, so that no selection outlives the list it was made in."""
        return f"inspect_{name}_{hash((self.desk.digest, self.key)):x}"


def current() -> Case:
    whole = scene.current().with_choices(columns="all")
    desk = st.session_state.get("desk")
    if desk is None or desk.digest != whole.data.digest:
        desk = st.session_state.desk = Desk(whole.data.digest)
    return Case(whole, desk)
