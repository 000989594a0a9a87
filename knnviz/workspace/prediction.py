"""Predictions for rows that are not in the table: one that is typed in or copied, or a second file."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from knnviz.analysis.explanation import Explanation, describe_shares, explain_query
from knnviz.analysis.validation.findings import share_of_rows
from knnviz.analysis.validation.predictions import predict_rows
from knnviz.data.dataset import Dataset
from knnviz.data.export import side_by_side
from knnviz.data.io.numbers import typed_number
from knnviz.data.loading import file_reader
from knnviz.data.matching import read_like
from knnviz.data.sources import TableFile
from knnviz.engine.features import Features, encode_features
from knnviz.engine.model import Model
from knnviz.engine.preprocessing import row_values, typical_row
from knnviz.errors import InputError
from knnviz.text import counted, exact_text, listed, percent, quoted
from knnviz.workspace.scene import Scene


@dataclass(frozen=True, eq=False)
class NewRows:
    table: pd.DataFrame  # each row's prediction, shares and neighbours, and then the row
    shown: pd.DataFrame  # just the prediction and the row
    features: Features
    notes: list[str]


@dataclass(frozen=True, eq=False)
class TypedRow:
    """The cells that were typed, over those of a copied row or else typical values."""

    scene: Scene

    @cached_property
    def copied(self) -> int | None:
        """The position of the row that this starts from, unless a change leaves it out."""
        number, numbers = self.scene.settings.pages.copied_row, self.scene.data.table.index
        return int(numbers.get_loc(number)) if number is not None and number in numbers else None

    @cached_property
    def categories(self) -> dict[str, dict[str, object]]:
        """For each feature that is a category, its values by the text that stands for them."""
        schema = self.scene.features.schema
        return {
            schema.names[position]: {exact_text(level): level for level in levels}
            for position, levels in schema.levels.items()
        }

    @cached_property
    def cells(self) -> dict[str, Any]:
        """A category is its text, and a missing value None. Text among numbers is what could not be read."""
        scene = self.scene
        start = (
            scene.stage(_typical, scene.model, scene.features)
            if self.copied is None
            else scene.features.take(np.array([self.copied]))
        )
        cells = {name: None if pd.isna(value) else value for name, value in row_values(start).items()}
        cells |= {name: exact_text(cells[name]) for name in self.categories if cells[name] is not None}
        for name, value in scene.settings.pages.typed_row:
            # A change to the table can take a category away. The typed one returns if that is undone.
            if name in cells and (value is None or value in self.categories.get(name, [value])):
                cells[name] = value
        return cells

    @property
    def _decimal(self) -> str:
        return self.scene.edited.origin.options.decimal or "."

    def read(self, name: str, text: str) -> float | str | None:
        """The number that was typed for a column, None for nothing, or else the text itself."""
        number = typed_number(text, self._decimal, self.scene.edited.origin.units.get(name, ""))
        return text.strip() or None if number is None else number

    def text(self, name: str) -> str:
        """A numeric cell, written so that `read` gives it back."""
        value = self.cells[name]
        if value is None or isinstance(value, str):
            return value or ""
        return f"{value:.15g}".replace(".", self._decimal)

    @property
    def query(self) -> Features:
        row = {}
        for name, value in self.cells.items():
            if name in self.categories:
                value = self.categories[name].get(value)
            elif isinstance(value, str):
                raise InputError(
                    f"{quoted(value)} cannot be read as a number for {quoted(name)}. Type it like "
                    f"1234{self._decimal}5, or leave it empty for a missing value."
                )
            row[name] = pd.Series([value], dtype=object if name in self.categories else float)
        return encode_features(pd.DataFrame(row), self.scene.features.schema)

    @cached_property
    def model(self) -> Model:
        """A copied row does not vote on its own copy."""
        model = self.scene.weighted_model
        if self.copied is None or self.copied not in model.rows or len(model.rows) == 1:
            return model
        return self.scene.stage(_without_row, model, self.copied)


def _typical(model: Model, features: Features) -> Features:
    return typical_row(model.preprocessor, features.take(model.rows))


def _without_row(model: Model, row: int) -> Model:
    return model.among(np.arange(model.rows[-1] + 1) != row)


def usable_k(scene: Scene, model: Model) -> int:
    return min(scene.settings.model.k, len(model.rows))


def explain(scene: Scene, model: Model, query: Features) -> Explanation:
    weights = scene.settings.model.weights
    return explain_query(model, query, weights, usable_k(scene, model), scene.data.table.index)


def describe_vote(scene: Scene, model: Model, query: Features, why: Explanation) -> str:
    """Under a threshold, it gives the share that is compared with it."""
    if scene.threshold is None or scene.positive is None:
        return describe_shares(why, is_weighted=scene.class_weight is not None)
    plain = explain(scene, model.weighted(None), query).votes
    assert plain is not None
    share, threshold = percent(plain.iloc[scene.positive]), share_of_rows(scene.threshold)
    return f"{quoted(scene.class_names[scene.positive])} has {share} of the vote, and needs over {threshold}."


def describe_range(scene: Scene, query: Features) -> str:
    """A warning where the row lies far outside the training rows, as KNN does not extrapolate."""
    low, high = scene.stage(_ranges, scene.model, scene.features)
    margin, numbers, schema = (high - low) / 2, query.numbers[0], query.schema
    names = [
        schema.names[schema.numeric[i]]
        for i in np.flatnonzero((numbers < low - margin) | (numbers > high + margin))
    ]
    if not names:
        return ""
    return f"It lies far outside the training rows in {listed(names, 3)}, so its neighbours are not like it."


def _ranges(model: Model, features: Features) -> np.ndarray:
    numbers = features.numbers[model.rows]
    return np.array([np.fmin.reduce(numbers), np.fmax.reduce(numbers)])


def describe_training(scene: Scene, model: Model) -> str:
    """Which rows of the table vote, and which do not."""
    assert scene.target is not None
    counts = {
        "in the test set": len(scene.test_rows),
        "without a target": len(scene.features) - len(scene.target.known),
        "far from the others": len(model.outliers),
        "filtered out or excluded": len(scene.all_rows.table) - len(scene.features),
    }
    others = [f"{count:,} {which}" for which, count in counts.items() if count]
    if len(model.rows) < len(scene.model.rows):
        others.append("the row that was copied")
    rows = counted(len(model.rows), "row")
    if not others:
        return f"The model is trained on all {rows} of {scene.data.name}."
    return f"The model is trained on {rows} of {scene.data.name}. Left out: {', '.join(others)}."


def predict_file(scene: Scene, source: TableFile) -> NewRows:
    new, model = scene.stage(_read_new_rows, source, scene.edited, scene.model), scene.weighted_model
    inputs = (new, scene.data, model, scene.settings.model.weights, usable_k(scene, model))
    return scene.stage(_predict, *inputs, doing="Predicting the new rows")


def _read_new_rows(source: TableFile, data: Dataset, model: Model) -> Dataset:
    """As `load` does with `like`, given the training rows."""
    return read_like(
        replace(data, table=data.table.iloc[model.rows]), file_reader(source.file), source.options
    )


def _predict(new: Dataset, data: Dataset, model: Model, weights: str, k: int) -> NewRows:
    features = encode_features(new.flattened().table, model.preprocessor.schema)
    predicted = predict_rows(model, features, weights, k).to_evidence(data.row_names)
    rows = new.table.reset_index(drop=True)
    shown = side_by_side(predicted[["predicted"]], rows.drop(columns=list(new.vectors)))
    return NewRows(side_by_side(predicted, rows), shown, features, new.notes)
