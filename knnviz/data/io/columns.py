"""The one place that decides whether a column holds numbers or categories."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from knnviz.data.io.grid import is_written_in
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
_CAPITAL_WORDS = frozenset(
    ("YES", "NO", "TRUE", "FALSE", "LOW", "HIGH", "MALE", "GOOD", "BAD", "POS", "NEG", "OK")
)
_MISSING = pa.array(sorted(MISSING))
_GAPS_AMONG_NUMBERS = pa.array(sorted(PLACEHOLDERS))


def without_missing(cells: pa.Array, not_missing: Sequence[str] = ()) -> pa.Array:
    """Trimmed cells, with null for each way of writing "missing"."""
    marks = pa.array(sorted(MISSING - set(not_missing))) if not_missing else _MISSING
    # Among digits and signs, the only mark is an empty cell.
    missing = pc.equal(cells, "") if is_written_in(cells, "+", "9") else pc.is_in(cells, marks)
    return pc.if_else(missing, None, cells) if missing.true_count else cells


def from_cells(name: str, cells: pa.Array, text: pa.Array, decimal: str) -> Column:
    """`text` is `cells` after `without_missing`. The column keeps both, so that a mark can become a value again."""
    column = from_text(name, text, decimal)
    if not text.null_count or not pc.any(pc.not_equal(cells.filter(text.is_null()), "")).as_py():
        return column
    column = replace(column, cells=cells)
    if "NA" in column.marks and not column.numeric and _holds_short_codes(column):
        note = f'In {quoted(name)}, "NA" is taken as a value, because the others are short codes too.'
        column = with_marks_as_values(column, ["NA"])
        return replace(column, notes=(*column.notes, note))
    return column


def _holds_short_codes(column: Column) -> bool:
    """As regions, countries and states have, among which NA is North America or Namibia."""
    values = column.values.dropna().unique()[:300]
    are_codes = all(re.fullmatch(r"[A-Z]{2,5}", value) for value in values)
    return are_codes and len(values) > 0 and not _CAPITAL_WORDS.intersection(values)


def with_marks_as_values(column: Column, marks: Sequence[object]) -> Column:
    if column.cells is None:
        return column
    values = [*map(str, marks), *(["NA"] if "NA" not in column.marks else [])]
    text = without_missing(column.cells, values)
    return _with_content(column, _categories(column.name, text))


def from_text(name: str, text: pa.Array, decimal: str) -> Column:
    """A column of the kind that its cells suggest. `text` has been through `without_missing`."""
    numbers = _numbers(name, text, decimal, forced=False)
    if numbers is None:
        return _categories(name, text)
    if numbers.is_integer and _holds_codes(name, text):
        note = f"{quoted(name)} is kept as text, because its digits look like codes."
        return replace(_categories(name, text), notes=(note,))
    return numbers


def _with_content(column: Column, content: Column) -> Column:
    """The same column of a file, read another way."""
    return replace(
        content, named=column.named, cells=column.cells, is_marked_as_class=column.is_marked_as_class
    )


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


def with_more_missing(column: Column, codes: Sequence[object], decimal: str, notes: list[str]) -> Column:
    texts, marked = [str(code) for code in codes], marked_cells(column, codes)
    cells = counted(marked.sum(), "cell")
    notes.append(f"In {quoted(column.name)}, as asked, these count as missing ({cells}): {listed(texts)}.")
    text = None if column.text is None else pc.if_else(marked, None, column.text)
    has_lost_words = marked.any() and len(_numbers_among(texts)) < len(texts)
    if text is not None and has_lost_words:  # Without them, it may hold numbers.
        return _with_content(column, from_text(column.name, text, decimal))
    return replace(column, values=column.values.mask(marked), text=text)


def as_number(column: Column, decimal: str) -> Column:
    if column.numeric or column.width:
        return column
    if column.values.dtype.kind == "b":
        return from_numbers(column.name, column.values.to_numpy(float, na_value=np.nan))
    numbers = _numbers(column.name, _text_of(column), decimal, forced=True)
    if numbers is None or not numbers.present:
        raise InputError(f"{quoted(column.name)} holds no numbers. Make it a category, or correct its cells.")
    return _with_content(column, numbers)


def as_category(column: Column, merge_case: bool) -> Column:
    if column.width:
        raise InputError(f"{quoted(column.name)} holds vectors, so it can only be a feature or be ignored.")
    if not column.numeric and not (merge_case and column.case_variants):
        return column
    return _with_content(column, _categories(column.name, _text_of(column), merge_case))


def with_leading_zeros(column: Column) -> Column:
    """An identifier such as 007 is text, though it could be read as a number."""
    is_padded = column.text is not None and pc.any(pc.match_substring_regex(column.text, r"^0\d")).as_py()
    return as_category(column, merge_case=False) if column.numeric and is_padded else column


def _text_of(column: Column) -> pa.Array:
    """The cells as they were written, if they were."""
    if column.text is not None:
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
    numbers, unit, notes = plain_numbers(text, decimal), "", list[str]()
    if numbers is None:
        numbers, unit = _written(name, text, decimal, forced, notes) or (None, "")
    if numbers is None:
        return None
    are_whole = (np.floor(numbers) == numbers).all() and np.abs(numbers).max(initial=0) < 2**53
    column = from_numbers(name, numbers.astype(np.int64) if are_whole else numbers)
    return replace(column, notes=(*notes, *column.notes), text=text, unit=unit)


def _written(
    name: str, text: pa.Array, decimal: str, forced: bool, notes: list[str]
) -> tuple[np.ndarray, str] | None:
    """The numbers and their unit, parsing each distinct cell once. None if too much of the column is words."""
    distinct, codes, counts = _distinct(text)
    sample = distinct[:1_000]
    if not forced and 4 * pc.match_substring_regex(sample, r"^.{0,6}\pN").true_count < len(sample):
        return None
    numbers, unit = written_numbers(distinct, decimal)
    unread = np.isnan(numbers)
    gaps = pc.is_in(pc.utf8_lower(distinct), _GAPS_AMONG_NUMBERS).to_numpy(zero_copy_only=False)
    strays = counts[unread & ~gaps]
    if not forced and (not _mostly_numbers(counts[~unread], strays) or (len(strays) and says_code(name))):
        return None
    if unit == "%":
        notes.append(f"{quoted(name)} holds percentages, which are read as fractions: 12% is 0.12.")
    elif unit:
        notes.append(f"{quoted(name)} is read as numbers, without the {quoted(unit)}.")
    if unread.any():
        words, cells = listed(distinct.filter(unread).to_pylist()), counted(counts[unread].sum(), "cell")
        notes.append(f"{quoted(name)} holds numbers, so these count as missing ({cells}): {words}.")
    return np.append(numbers, np.nan)[codes], unit


def _mostly_numbers(numbers: np.ndarray, strays: np.ndarray) -> bool:
    """Both arguments hold the number of rows for each distinct cell."""
    rows, stray_rows = numbers.sum() + strays.sum(), strays.sum()
    if stray_rows <= max(1, 0.02 * rows):
        return bool(numbers.sum() > stray_rows)
    varied = len(numbers) >= 3 * len(strays) and (len(numbers) > FEW_LEVELS or len(numbers) >= 2 * stray_rows)
    return bool(varied and (len(strays) <= 5 or stray_rows <= 0.1 * rows))


def _holds_codes(name: str, text: pa.Array) -> bool:
    """Whether reading digits as a number would lose some: zeros in front, or more than a float holds."""
    lengths, short = pc.binary_length(text), 1 if says_code(name) else 3
    if (pc.max(lengths).as_py() or 0) <= short:
        return False
    padded = pc.and_(pc.starts_with(text, "0"), pc.greater(lengths, short))
    suspects = text.filter(pc.or_(padded, pc.greater(lengths, 15)))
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
