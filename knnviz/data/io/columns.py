"""The one place that decides whether a column holds numbers or categories."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from knnviz.data.io.names import says_code
from knnviz.data.io.numbers import MISSING, PLACEHOLDERS, plain_numbers, written_numbers
from knnviz.data.io.records import Column
from knnviz.data.io.spellings import common_spellings
from knnviz.errors import InputError
from knnviz.text import counted, listed, quoted

# Up to this many distinct numbers may as well be the names of levels, as in 0, 1, 2, 3+.
FEW_LEVELS = 10
# Beyond this many distinct texts, a column holds names or prose, whose spelling is left alone.
_MOST_SPELLINGS = 2_000
_MISSING = pa.array(sorted(MISSING))
_GAPS_AMONG_NUMBERS = pa.array(sorted(PLACEHOLDERS))


def with_gaps(cells: pa.Array) -> pa.Array:
    """Trimmed cells, with null for each way of writing "missing"."""
    missing = pc.is_in(cells, _MISSING)
    return pc.if_else(missing, None, cells) if missing.true_count else cells


def from_text(name: str, text: pa.Array, decimal: str) -> Column:
    """A column of the kind that its cells suggest. `text` has been through `with_gaps`."""
    numbers = _numbers(name, text, decimal, forced=False)
    if numbers is None:
        return _categories(name, text)
    if numbers.is_integer and _holds_codes(name, text):
        note = f"{quoted(name)} is kept as text, because its digits look like codes."
        return replace(_categories(name, text), notes=(note,))
    return numbers


def from_numbers(name: str, numbers: np.ndarray) -> Column:
    infinite = np.isinf(numbers)
    if not infinite.any():
        return Column(name, pd.Series(numbers, copy=False))
    note = f"In {quoted(name)}, infinity counts as missing ({counted(infinite.sum(), 'cell')})."
    return Column(name, pd.Series(np.where(infinite, np.nan, numbers)), (note,))


def marked_cells(column: Column, codes: Sequence[object]) -> np.ndarray:
    """For each cell, whether it holds one of these codes: as it is written, or as a value."""
    texts = [str(code) for code in codes]
    if column.numeric:
        marked = column.values.isin(_numbers_among(texts)).to_numpy()
    else:
        marked = column.values.astype("str").isin(texts).to_numpy()
    if column.text is None:
        return marked
    return marked | pc.is_in(column.text, pa.array(texts, pa.string())).to_numpy(zero_copy_only=False)


def _numbers_among(texts: list[str]) -> pd.Series:
    return pd.to_numeric(pd.Series(texts, dtype=object), errors="coerce").dropna()


def with_more_gaps(column: Column, codes: Sequence[object], decimal: str, notes: list[str]) -> Column:
    texts, marked = [str(code) for code in codes], marked_cells(column, codes)
    cells = counted(marked.sum(), "cell")
    notes.append(f"In {quoted(column.name)}, as asked, these count as missing ({cells}): {listed(texts)}.")
    text = None if column.text is None else pc.if_else(marked, None, column.text)
    has_lost_words = marked.any() and len(_numbers_among(texts)) < len(texts)
    if text is not None and has_lost_words:  # Without them, it may hold numbers.
        return replace(from_text(column.name, text, decimal), named=column.named)
    return replace(column, values=column.values.mask(marked), text=text)


def as_number(column: Column, decimal: str) -> Column:
    if column.numeric:
        return column
    if column.values.dtype.kind == "b":
        return from_numbers(column.name, column.values.to_numpy(float, na_value=np.nan))
    numbers = _numbers(column.name, _text_of(column), decimal, forced=True)
    if numbers is None or not numbers.present:
        raise InputError(f"{quoted(column.name)} holds no numbers. Keep it as a category.")
    return replace(numbers, named=column.named)


def as_category(column: Column, merge_case: bool) -> Column:
    if not column.numeric and not (merge_case and column.case_variants):
        return column
    return replace(_categories(column.name, _text_of(column), merge_case), named=column.named)


def _text_of(column: Column) -> pa.Array:
    """The cells as written, but clean numbers get one spelling, so that 1 and 1.0 are one category."""
    if column.text is not None and (column.notes or not column.numeric):
        return column.text
    if column.numeric:
        numbers = pa.array(column.values, from_pandas=True)
        in_full = column.is_integer and column.values.abs().max() < 2**53  # A long float gets an exponent.
        return (numbers.cast(pa.int64()) if in_full else numbers).cast(pa.string())
    return as_text(column.values)


def as_text(values: pd.Series) -> pa.Array:
    try:
        return pa.chunked_array(values.astype("str")).cast(pa.string()).combine_chunks()
    except UnicodeError:
        return pa.array(values.map(ascii, na_action="ignore"), pa.string(), from_pandas=True)


def _numbers(name: str, text: pa.Array, decimal: str, forced: bool) -> Column | None:
    numbers, notes = plain_numbers(text, decimal), list[str]()
    if numbers is None:
        numbers = _written(name, text, decimal, forced, notes)
    if numbers is None:
        return None
    column = from_numbers(name, numbers)
    values = column.values
    if column.is_integer and column.present == len(values) and np.abs(numbers).max() < 2**53:
        values = values.astype(np.int64)
    return Column(name, values, (*notes, *column.notes), text)


def _written(name: str, text: pa.Array, decimal: str, forced: bool, notes: list[str]) -> np.ndarray | None:
    """Parse each distinct cell once. None if too much of the column is words."""
    distinct, codes, counts = _distinct(text)
    if not forced and pc.match_substring_regex(distinct[:1_000], r"^.{0,6}\pN").true_count * 4 < len(
        distinct[:1_000]
    ):
        return None
    numbers, unit = written_numbers(distinct, decimal)
    unread = np.isnan(numbers)
    gaps = pc.is_in(pc.utf8_lower(distinct), _GAPS_AMONG_NUMBERS).to_numpy(zero_copy_only=False)
    strays = counts[unread & ~gaps]
    if not forced and (not _mostly_numbers(counts[~unread], strays) or (len(strays) and says_code(name))):
        return None
    if unit:
        notes.append(f"{quoted(name)} is read as numbers, without the {quoted(unit)}.")
    if unread.any():
        words, cells = listed(distinct.filter(unread).to_pylist()), counted(counts[unread].sum(), "cell")
        notes.append(f"{quoted(name)} holds numbers, so these count as missing ({cells}): {words}.")
    return np.append(numbers, np.nan)[codes]


def _mostly_numbers(numbers: np.ndarray, strays: np.ndarray) -> bool:
    """Both arguments hold the number of rows for each distinct cell."""
    rows, stray_rows = numbers.sum() + strays.sum(), strays.sum()
    if stray_rows <= max(1, 0.02 * rows):
        return bool(numbers.sum() > stray_rows)
    varied = len(numbers) >= 3 * len(strays) and (len(numbers) > FEW_LEVELS or len(numbers) >= 2 * stray_rows)
    return bool(varied and (len(strays) <= 5 or stray_rows <= 0.1 * rows))


def _holds_codes(name: str, text: pa.Array) -> bool:
    """Whether reading digits as a number would lose some: zeros in front, or more than a float holds."""
    padded = pc.and_(
        pc.starts_with(text, "0"), pc.greater(pc.binary_length(text), 1 if says_code(name) else 3)
    )
    suspects = text.filter(pc.or_(padded, pc.greater(pc.binary_length(text), 15)))
    return bool(len(suspects) and pc.all(pc.ascii_is_decimal(suspects)).as_py())


def _categories(name: str, text: pa.Array, merge_case: bool = False) -> Column:
    distinct, codes, counts = _distinct(text)
    if len(distinct) > min(_MOST_SPELLINGS, max(100, len(text) // 2)):
        return Column(name, pd.Series(text, dtype="str"), text=text)
    spellings = distinct.to_pylist()
    joined, apart = common_spellings(dict(zip(spellings, counts, strict=True)), merge_case)
    values, notes = text, []
    if joined:
        values = pa.array([*(joined.get(value, value) for value in spellings), None]).take(codes)
        strays, commons = listed(list(joined)), listed(list(dict.fromkeys(joined.values())))
        notes.append(f"In {quoted(name)}, {strays} joined the usual spelling: {commons}.")
    if apart:
        notes.append(f"In {quoted(name)}, {listed(apart)} stay apart, because their case looks deliberate.")
    return Column(name, pd.Series(values, dtype="str"), tuple(notes), text, case_variants=bool(apart))


def _distinct(text: pa.Array) -> tuple[pa.Array, np.ndarray, np.ndarray]:
    """The distinct cells, each row's place among them (one past the end for a gap), and their counts."""
    encoded = text.dictionary_encode()
    size = len(encoded.dictionary)
    codes = encoded.indices.fill_null(size).to_numpy()
    return encoded.dictionary, codes, np.bincount(codes, minlength=size + 1)[:size]
