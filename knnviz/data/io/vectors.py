"""Columns in which each cell is a list of numbers, such as an embedding."""

import io
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from knnviz.data.io import limits
from knnviz.errors import InputError

# From this length on, a vector is taken for an embedding, which describes its row by itself.
EMBEDDING_LENGTH = 16
NPY = b"\x93NUMPY"


def as_vectors(values: pd.Series) -> pd.Series | None:
    """None unless every cell that is not missing or empty is a list of numbers, all of one length."""
    first = values.first_valid_index()
    if first is None or not isinstance(values[first], list | np.ndarray):
        return None
    with suppress(pa.ArrowException):
        lists = pa.array(values, from_pandas=True)
        lengths = pc.list_value_length(lists)
        if length := pc.max(lengths).as_py():
            return _series(pc.if_else(pc.greater(lengths, 0), lists, None), length)
    return None


def from_written(values: pd.Series) -> pd.Series | None:
    """The same for embeddings that are written out, as in `[0.1, -0.2, ...]`."""
    if values.dtype != "str" or not any(map(_could_be_written, values.head(20))):
        return None
    with suppress(pa.ArrowException):
        insides = values.str.strip("[] \n")
        parts = pc.split_pattern_regex(pa.array(insides.where(insides != "")), r"[,\s]+")
        if (length := pc.max(pc.list_value_length(parts)).as_py() or 0) >= EMBEDDING_LENGTH:
            return _series(parts.cast(pa.list_(pa.float64())), length)
    return None


def _could_be_written(cell: object) -> bool:
    return isinstance(cell, str) and cell.startswith("[") and len(cell) >= 2 * EMBEDDING_LENGTH


def read_npy(raw: bytes) -> pd.DataFrame:
    """A wide matrix of fractions is one column of vectors. Any other has a column for each of its own."""
    try:
        matrix = np.load(io.BytesIO(raw), allow_pickle=False)
    except ValueError:
        raise InputError(
            "The .npy file is damaged, or holds Python objects. Save a matrix of numbers."
        ) from None
    if matrix.dtype.kind not in "iufb" or matrix.ndim not in (1, 2) or not matrix.size:
        raise InputError(
            f"The .npy file holds an array of {matrix.dtype.name} with shape {matrix.shape}. "
            "Save a matrix of numbers, with a row for each point."
        )
    matrix = matrix.reshape(len(matrix), -1).astype(float)
    limits.check_table(*matrix.shape)
    width = matrix.shape[1]
    if width < EMBEDDING_LENGTH or (matrix == matrix.round()).all():
        return pd.DataFrame(matrix, columns=[f"column {i + 1}" for i in range(width)])
    return pd.DataFrame(
        {"embedding": _series(pa.FixedSizeListArray.from_arrays(matrix.ravel(), width), width)}
    )


def _series(lists: pa.Array, length: int) -> pd.Series:
    vectors = lists.cast(pa.list_(pa.float64(), length))
    return pd.Series(vectors, dtype=pd.ArrowDtype(vectors.type))
