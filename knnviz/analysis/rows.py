"""Single rows: a typical one, and any one by column name."""

from typing import Any

import numpy as np

from knnviz.engine.features import Features
from knnviz.engine.preprocessing import Preprocessor


def row_values(row: Features) -> dict[Any, Any]:
    """One coded row, by column name."""
    schema = row.schema
    values = dict(zip(schema.numeric, row.numbers[0].tolist(), strict=True))
    for code, (i, levels) in zip(row.codes[0], schema.levels.items(), strict=True):
        values[i] = levels[code - 2] if code >= 2 else None
    return {name: values[i] for i, name in enumerate(schema.names)}


def typical_row(preprocessor: Preprocessor, features: Features) -> Features:
    """One row of medians and commonest categories."""
    commonest = np.array([[np.bincount(codes).argmax() for codes in features.codes.T]], np.int32)
    medians = preprocessor.scaler.fill(np.full((1, features.numbers.shape[1]), np.nan))
    return Features(features.schema, medians, commonest, np.zeros(1, int))
