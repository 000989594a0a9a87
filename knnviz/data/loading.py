"""The way in for data: `read` parses a source once, and `interpret` says what its columns are for."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import BinaryIO, TypeAlias

import pandas as pd

from knnviz.data.builtin import BUILT_IN, load_built_in
from knnviz.data.dataset import Dataset, Role, Task
from knnviz.data.interpretation import GUESS, Kind, Target, interpret
from knnviz.data.io.limits import MAX_BYTES, check_bytes
from knnviz.data.io.records import Reading, ReadOptions
from knnviz.data.io.sources import read, read_frame, reading_of
from knnviz.errors import InputError

__all__ = ["GUESS", "Kind", "ReadOptions", "Reading", "interpret", "load", "read", "reading_of"]

Source: TypeAlias = str | PathLike[str] | pd.DataFrame | Dataset | bytes | BinaryIO


def load(
    source: Source,
    target: Target = GUESS,
    *,
    task: Task | None = None,
    roles: Mapping[str, Role] | None = None,
    kinds: Mapping[str, Kind] | None = None,
    missing: Mapping[str, Sequence[object]] | None = None,
    merge_case: bool = False,
    sheet: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
) -> Dataset:
    """Load a path, a DataFrame or Dataset, a file's bytes, a binary file object, or a built-in set by name.

    Whatever is not given is guessed, and each guess and repair is listed in the result's `notes`.
    `target=None` means no target. `roles` maps columns to "feature", "target", "identifier" or "ignored",
    and `kinds` maps them to "number" or "category". `missing` maps them to more values that stand for a gap.
    `merge_case` joins values such as `AA` and `Aa`.
    The other options say how the file is written; the separator " " stands for runs of blanks.
    """
    reading = _read_source(source, ReadOptions(sheet, separator, decimal, header, encoding))
    return interpret(
        reading, target, task=task, roles=roles, kinds=kinds, missing=missing, merge_case=merge_case
    )


def _read_source(source: Source, options: ReadOptions) -> Reading:
    if isinstance(source, pd.DataFrame):
        return read_frame(source, "table", options.decimal)
    if isinstance(source, Dataset):
        return reading_of(source)
    if isinstance(source, str) and source in BUILT_IN:
        return reading_of(load_built_in(source))
    if isinstance(source, str | PathLike):
        return read(file_bytes(Path(source)), Path(source).name, options)
    raw = source.read(MAX_BYTES + 1) if hasattr(source, "read") else source
    if not isinstance(raw, bytes | bytearray | memoryview):
        raise InputError(
            f"A {type(source).__name__} cannot be loaded. "
            "Give a path, a DataFrame, bytes, a file opened in binary mode, or a built-in name."
        )
    return read(bytes(raw), Path(str(getattr(source, "name", "table"))).name, options)


def file_bytes(path: Path) -> bytes:
    try:
        check_bytes(path.expanduser().stat().st_size)
        with path.expanduser().open("rb") as file:
            return file.read(MAX_BYTES + 1)  # A pipe has no size to check beforehand.
    except InputError:
        raise
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(
            f"{str(path)!r} cannot be opened ({getattr(error, 'strerror', error)}). "
            f"Give the path of a file, or one of {', '.join(BUILT_IN)}."
        ) from None
