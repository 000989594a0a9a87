"""The way in for data: `read` parses a source once, and `interpret` says what its columns are for."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

import pandas as pd

from knnviz.data.archive import SUFFIX, is_archive, read_archive, restore
from knnviz.data.dataset import Dataset, Role, Task, as_pandas
from knnviz.data.describing import describe
from knnviz.data.editing import edit_table, interpret_columns
from knnviz.data.interpretation import GUESS, Kind, Target, interpret
from knnviz.data.io.formats import read, read_frame, reading_of
from knnviz.data.io.limits import MAX_BYTES, check_bytes
from knnviz.data.io.options import ReadOptions
from knnviz.data.matching import Reader, read_like
from knnviz.data.sources import BUILT_IN, File, load_built_in, read_source
from knnviz.errors import InputError, ReadError

Loadable: TypeAlias = str | PathLike[str] | pd.DataFrame | Dataset | bytes | BinaryIO
# A saved workspace holds a table, a file of new rows and a manifest, each within the limit of a file.
_MOST_BYTES = 3 * MAX_BYTES


def load(
    source: Loadable,
    target: Target = GUESS,
    *,
    like: Dataset | None = None,
    task: Task | None = None,
    roles: Mapping[str, Role] | None = None,
    kinds: Mapping[str, Kind] | None = None,
    missing: Mapping[str, Sequence[object]] | None = None,
    not_missing: Mapping[str, Sequence[object]] | None = None,
    merge_case: bool = False,
    sheet: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
) -> Dataset:
    """Load a table, repair it, and give each column a role.

    Whatever is not given is guessed, and each guess and repair is listed in the result's `notes`.

    Parameters
    ----------
    source : path, DataFrame, polars or Arrow table, Dataset, bytes, binary file object or str
        A table, a saved workspace (which comes with its changes applied), or the name of a built-in set:
        "iris", "wine", "breast_cancer", "digits" or "diabetes".
    target : str or None, optional
        The column to predict. None means no target.
    like : Dataset, optional
        The table that a model was trained on. The source is then read as new rows for it: with its column
        names, roles, kinds, units and spellings. Categories that it lacks are named in `notes`.
    task : {"classification", "regression"}, optional
        How the target is predicted.
    roles : dict, optional
        From column names to "feature", "target", "identifier" or "ignored".
    kinds : dict, optional
        From column names to "number" or "category".
    missing : dict, optional
        From column names to lists of missing-value codes, such as ``{"age": [-999]}``.
    not_missing : dict, optional
        From column names to lists of marks that are values there, such as ``{"region": ["NA"]}``.
    merge_case : bool, default False
        Whether to join values that differ only in case, such as ``AA`` and ``Aa``.
    sheet : str, optional
        The sheet of a workbook.
    separator : str, optional
        The character between cells. " " stands for runs of blanks.
    decimal : {".", ","}, optional
        The decimal mark.
    header : bool, optional
        Whether the first row holds the columns' names.
    encoding : str, optional
        The encoding of a text file.

    Returns
    -------
    Dataset
        The table, with its features as `X` and its target as `y`.

    Raises
    ------
    InputError
        If the source cannot be read, could be read in more than one way, or is over a limit.

    Examples
    --------
    >>> import knnviz as kv
    >>> data = kv.load(b"height;age;team\\n1,82;31;a\\n1,65;-999;b\\n", "team", missing={"age": [-999]})
    >>> data.X
       height   age
    0    1.82  31.0
    1    1.65   NaN
    """
    if not isinstance(like, Dataset | None):
        raise InputError(
            f"like is a {type(like).__name__}. Give the Dataset that kv.load returned for the first table."
        )
    options, reader = ReadOptions(sheet, separator, decimal, header, encoding), _reader(source)
    choices: dict[str, Any] = {"target": target, "task": task, "roles": roles, "kinds": kinds}
    choices |= {"missing": missing, "not_missing": not_missing, "merge_case": merge_case}
    try:
        if like is not None:
            return read_like(like, reader, options, **choices)
        return interpret(reader(options, None), **choices)
    except ReadError as error:
        raise ReadError(f"{error} In kv.load, the option is {error.options[0]}.", *error.options) from None


def _reader(source: Loadable) -> Reader:
    source = as_pandas(source)
    if isinstance(source, pd.DataFrame):
        return lambda options, _: read_frame(source, "table", options.decimal)
    if isinstance(source, str) and source in BUILT_IN:
        source = load_built_in(source)
    if isinstance(source, Dataset):
        return lambda *_: reading_of(source)
    return file_reader(read_file(Path(source)) if isinstance(source, str | PathLike) else _as_file(source))


def file_reader(file: File) -> Reader:
    if is_archive(file):
        return lambda *_: reading_of(_saved_table(file))
    return partial(read, file.content, file.name)


def _as_file(source: Any) -> File:
    raw = source.read(_MOST_BYTES + 1) if hasattr(source, "read") else source
    if raw is not source and not raw:  # Something else may have read it to its end.
        if not (hasattr(source, "seekable") and source.seekable()):
            raise InputError("The file object gave nothing. If it has been read already, open it again.")
        source.seek(0)
        raw = source.read(_MOST_BYTES + 1)
    if not isinstance(raw, bytes | bytearray | memoryview):
        raise InputError(
            f"A {type(source).__name__} cannot be loaded. "
            "Give a path, a DataFrame, bytes, a file opened in binary mode, or a built-in name."
        )
    return File(Path(str(getattr(source, "name", "table"))).name, bytes(raw))


def _saved_table(file: File) -> Dataset:
    table_of = cache(read_source)
    columns_of = cache(lambda source, changes: interpret_columns(table_of(source), changes))
    source, changes = restore(read_archive(file), table_of, columns_of)
    data = columns_of(source, changes)
    sentences = [description.sentence for description in describe(changes, table_of(source), data)]
    return replace(edit_table(data, changes), repairs=data.repairs + sentences)


def read_file(path: Path) -> File:
    try:
        if path.suffix != SUFFIX:
            check_bytes(path.expanduser().stat().st_size)
        with path.expanduser().open("rb") as file:
            return File(path.name, file.read(_MOST_BYTES + 1))  # A pipe has no size to check beforehand.
    except InputError:
        raise
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(
            f"{str(path)!r} cannot be opened ({getattr(error, 'strerror', error)}). "
            f"Give the path of a file, or one of {', '.join(BUILT_IN)}."
        ) from None
