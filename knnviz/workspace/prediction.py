"""Predictions for rows that are not in the table: one that is typed in, or a second file."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from knnviz.analysis.explanation import Explanation, explain_query
from knnviz.analysis.validation.predictions import predict_rows
from knnviz.data.changes import Changes, MarkMissing
from knnviz.data.dataset import Dataset
from knnviz.data.editing import load_keywords
from knnviz.data.export import side_by_side
from knnviz.data.io.records import Reading, ReadOptions
from knnviz.data.matching import read_like
from knnviz.data.sources import File
from knnviz.engine.features import encode_features
from knnviz.engine.model import Model
from knnviz.engine.preprocessing import row_values, typical_row
from knnviz.text import counted, exact_text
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


def explain_typed_row(scene: Scene, k: int) -> Explanation:
    row = typed_row(scene)
    for name, values in categories(scene).items():
        row[name] = pd.Series([values.get(text, text) for text in row[name]], dtype=object)
    query = encode_features(row, scene.features.schema)
    return explain_query(scene.model, query, scene.settings.model.weights, k, scene.data.table.index)


def predict_file(scene: Scene, file: File, k: int) -> NewRows:
    options = scene.table.options if isinstance(scene.table, Reading) else ReadOptions(header=True)
    new = scene.stage(_read_new_rows, file, scene.data, scene.columns, options, scene.changes(MarkMissing))
    weights = scene.settings.model.weights
    return scene.stage(_predict, new, scene.data, scene.model, weights, k, doing="Predicting the new rows")


def _read_new_rows(
    file: File, data: Dataset, columns: tuple[str, ...], options: ReadOptions, changes: Changes
) -> Dataset:
    missing = load_keywords(changes).get("missing", {})
    return read_like(data.table[list(columns)], file.content, file.name, options, missing)


def _predict(new: Dataset, data: Dataset, model: Model, weights: str, k: int) -> NewRows:
    queries = encode_features(new.table, model.preprocessor.schema)
    predicted = predict_rows(model, queries, weights, k)
    notes = list(new.notes)
    if unseen := int(np.any(queries.codes == 1, axis=1).sum()):
        notes.append(
            f"{counted(unseen, 'row')} with a category that the table lacks: it matches no neighbour."
        )
    return NewRows(side_by_side(predicted.to_evidence(data.row_names), new.table), notes)
