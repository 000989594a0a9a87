"""Predictions for rows that are not in the table: one that is typed in, or a second file."""

from dataclasses import dataclass, replace

import pandas as pd

from knnviz.analysis.explanation import Explanation, explain_query
from knnviz.analysis.validation.predictions import predict_rows
from knnviz.data.dataset import Dataset
from knnviz.data.export import side_by_side
from knnviz.data.loading import file_reader
from knnviz.data.matching import read_like
from knnviz.data.sources import TableFile
from knnviz.engine.features import Features, encode_features
from knnviz.engine.model import Model
from knnviz.engine.preprocessing import row_values, typical_row
from knnviz.text import exact_text
from knnviz.workspace.scene import Scene


@dataclass(frozen=True, eq=False)
class NewRows:
    table: pd.DataFrame  # each row's prediction, shares and neighbours, and then the row
    notes: list[str]


def categories(scene: Scene) -> dict[str, dict[str, object]]:
    """For each feature that is a category, its values by the text that stands for them in a typed row."""
    schema = scene.features.schema
    return {
        schema.names[position]: {exact_text(level): level for level in levels}
        for position, levels in schema.levels.items()
    }


def typed_row(scene: Scene) -> pd.DataFrame:
    """The typed cells, and typical values in the other columns. Categories are text."""
    model, choices = scene.model, categories(scene)
    cells = row_values(typical_row(model.preprocessor, scene.features.take(model.rows)))
    cells |= {name: exact_text(cells[name]) for name in choices if cells[name] is not None}
    for name, value in scene.settings.pages.typed_row:
        # A change to the table can leave a typed value without a meaning. It returns if that is undone.
        fits = value in choices[name] if name in choices else not isinstance(value, str)
        if name in cells and (fits or value is None):
            cells[name] = value
    return pd.DataFrame([cells]).astype({name: "str" if name in choices else float for name in cells})


def typed_query(scene: Scene) -> Features:
    row = typed_row(scene)
    for name, values in categories(scene).items():
        row[name] = pd.Series([values.get(text, text) for text in row[name]], dtype=object)
    return encode_features(row, scene.features.schema)


def explain_typed_row(scene: Scene, k: int) -> Explanation:
    return explain_query(
        scene.model, typed_query(scene), scene.settings.model.weights, k, scene.data.table.index
    )


def predict_file(scene: Scene, source: TableFile, k: int) -> NewRows:
    new = scene.stage(_read_new_rows, source, scene.edited, scene.model)
    weights = scene.settings.model.weights
    return scene.stage(_predict, new, scene.data, scene.model, weights, k, doing="Predicting the new rows")


def _read_new_rows(source: TableFile, data: Dataset, model: Model) -> Dataset:
    """As `load` does with `like`, given the training rows."""
    return read_like(
        replace(data, table=data.table.iloc[model.rows]), file_reader(source.file), source.options
    )


def _predict(new: Dataset, data: Dataset, model: Model, weights: str, k: int) -> NewRows:
    predicted = predict_rows(
        model, encode_features(new.flattened().table, model.preprocessor.schema), weights, k
    )
    table = new.table.reset_index(drop=True)
    return NewRows(side_by_side(predicted.to_evidence(data.row_names), table), new.notes)
