"""A row beside its neighbours, as Explore, Inspect and Predict all show it. `js/table.js` draws it."""

import base64
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from knnviz.analysis.explanation import difference_shares
from knnviz.analysis.likeness import Likeness, measure_likeness
from knnviz.analysis.pixels import Pixels, find_pixels
from knnviz.data.dataset import Dataset, holds_numbers
from knnviz.engine.features import Features
from knnviz.engine.preprocessing import Preprocessor, row_values
from knnviz.text import cell_text

# With more columns than this, the table is read downward, a column a line.
_MOST_ACROSS = 5
_MOST_COLUMNS, _MOST_DIFFERING = 100, 6
_PROSE_LENGTH, _LONGEST_CELL = 25, 400
_SAMPLE = 500


@dataclass(frozen=True, eq=False)
class NeighborTable:
    """Rows are positions in the table."""

    data: Dataset
    features: Features
    preprocessor: Preprocessor
    plotted: tuple[str, ...] = ()
    same: str | None = None  # a column in which the neighbours were chosen to be equal

    @cached_property
    def pixels(self) -> Pixels | None:
        return find_pixels(self.features)

    @cached_property
    def _places(self) -> dict[str, int]:
        """The position of each column of the distance among those."""
        return {name: i for i, name in enumerate(self.features.schema.names)}

    @cached_property
    def columns(self) -> list[str]:
        """All that can be read as cells: the target, any prose, the plotted ones, the other features, the rest."""
        table = self.data.table
        hidden = {self.data.identifier, *(self.pixels.names if self.pixels else ())}
        hidden |= {name for name, dtype in table.dtypes.items() if isinstance(dtype, pd.ArrowDtype)}
        names = dict.fromkeys(
            [*self.data.having("target"), *self.prose, *self.plotted, *self._places, *table.columns]
        )
        return [name for name in names if name in self.data.roles and name not in hidden]

    @cached_property
    def prose(self) -> list[str]:
        """The columns of long text that the distance does not use, such as the sentences behind embeddings."""
        sample = self.data.table[self.data.having("ignored")].head(_SAMPLE).select_dtypes("str")
        return [name for name, column in sample.items() if column.str.len().mean() > _PROSE_LENGTH]

    @cached_property
    def shows_features(self) -> bool:
        """Whether the distance's columns can be read one by one, as pixels and the places of a vector cannot."""
        return sum(name in self._places for name in self.columns) > len(self._places) / 2

    @property
    def is_downward(self) -> bool:
        return len(self.columns) > _MOST_ACROSS and self.shows_features

    @cached_property
    def _large(self) -> set[str]:
        """The columns whose numbers are easier to read with separators. Years and codes have none."""
        amounts = (name for name in self.columns if self.data.roles[name] in ("feature", "target"))
        samples = {name: self.data.table[name].head(_SAMPLE) for name in amounts}
        return {name for name, sample in samples.items() if holds_numbers(sample) and sample.max() >= 10_000}

    @cached_property
    def _arrays(self) -> dict[str, Any]:
        return {name: self.data.table[name].array for name in self.columns}

    def likeness(self, query: Features, rows: np.ndarray) -> tuple[np.ndarray, Likeness]:
        """Each neighbour's shares of its distance by column, and where they are most like the query."""
        point = self.preprocessor.transform(query)[0]
        points = self.preprocessor.transform(self.features.take(rows))
        likeness = measure_likeness(self.preprocessor, point, points)
        # To be alike by choice, or in a median that stands for a missing value, says nothing.
        likeness.gains[:, np.array(self.features.schema.numeric, int)[np.isnan(query.numbers[0])]] = 0
        if self.same in self._places:
            likeness.gains[:, self._places[self.same]] = 0
        return difference_shares(self.preprocessor, self.preprocessor.differences(points, point)), likeness

    def listing(
        self,
        query: Features,
        row: int | None,
        rows: np.ndarray,
        distances: np.ndarray,
        k: int,
        compared: tuple[np.ndarray, Likeness],
    ) -> dict[str, Any]:
        """`row` is the query's position, if it is in the table, and `compared` the result of `likeness`.

        Columns are ordered for the first k of `rows`.
        """
        shares, likeness = compared[0] * (distances[:, None] > 0), compared[1]
        groups = self._groups(shares[:k].sum(axis=0), likeness.most_alike(k))
        names = [name for group in groups.values() for name in group]
        cells = np.empty((len(rows) + 1, len(names)), object)
        given = row_values(query) if row is None else {}
        for i, name in enumerate(names):
            values = np.asarray(self._arrays[name].take(np.r_[row or 0, rows])).tolist()
            cells[:, i] = self._texts(name, [given.get(name), *values[1:]] if row is None else values)
        numbers = self.features.rows
        return {
            "row": row,
            "name": "Query" if row is None else self.data.names.one(numbers[row]),
            "rows": rows.tolist(),
            "names": self.data.names.of(numbers[rows]),
            "distances": distances.tolist(),
            "columns": names,
            "groups": [[title, len(group)] for title, group in groups.items() if group],
            "downward": self.is_downward,
            "prose": [i for i, name in enumerate(names) if name in self.prose],
            "own": cells[0].tolist(),
            "cells": cells[1:].tolist(),
            "shades": self._shades(names, cells, shares),
            **self._pictures(query, rows),
        }

    def in_listed_order(self, names: list[str], shares: np.ndarray) -> np.ndarray:
        """Shares by column of the distance, as shares by listed column. It is -1 for one outside the distance."""
        padded = np.column_stack([shares, np.full(len(shares), -1)])
        return padded[:, [self._places.get(name, -1) for name in names]]

    def _groups(self, differences: np.ndarray, alike: np.ndarray) -> dict[str, list[str]]:
        """The columns to list, under their headings."""
        if not self.is_downward:
            return {"": self.columns[:_MOST_COLUMNS]}
        names, shown = self.features.schema.names, set(self.columns)
        leading = [*self.data.having("target"), *self.prose]
        like = [names[i] for i in alike if names[i] in shown]
        ranked = [i for i in np.argsort(-differences, kind="stable") if names[i] in shown and i not in alike]
        differing = [names[i] for i in ranked[:_MOST_DIFFERING] if differences[i] > 0.02 * differences.max()]
        others = [names[i] for i in ranked[len(differing) :]][:_MOST_COLUMNS]
        return {
            "": leading,
            "Most alike in": like,
            "Differ most in": differing,
            "Other features": others,
            "Not in the distance": [
                name for name in self.columns if name not in self._places and name not in leading
            ][:_MOST_COLUMNS],
        }

    def _texts(self, name: str, values: list[Any]) -> list[str]:
        if name in self._large:
            return list(map(_with_separators, values))
        texts = map(cell_text, values)
        return [text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…" for text in texts]

    def _shades(self, names: list[str], cells: np.ndarray, shares: np.ndarray) -> list[str]:
        """For each neighbour, a digit a cell: 0 if it equals the row's, and up to 9 by its part in the distance."""
        listed = self.in_listed_order(names, shares)
        shades = np.where(listed < 0, 0, 1 + np.rint(8 * np.abs(listed) ** 0.7))
        if self.data.task == "classification" and cells[0, 0]:
            shades[:, 0] = 9
        digits = (shades * (cells[1:] != cells[0]) + ord("0")).astype(np.uint8)
        return [line.tobytes().decode() for line in digits]

    def _pictures(self, query: Features, rows: np.ndarray) -> dict[str, Any]:
        if self.pixels is None:
            return {}
        pictures = np.vstack([self.pixels.pictures(query), self.pixels.pictures(self.features.take(rows))])
        return {"pictures": base64.b64encode(pictures.tobytes()).decode(), "side": self.pixels.side}


def _with_separators(value: Any) -> str:
    if isinstance(value, int | float) and 1000 <= abs(value) < 1e15:
        return f"{value:,.{2 if value % 1 else 0}f}"
    return cell_text(value)
