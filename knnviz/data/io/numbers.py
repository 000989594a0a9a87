"""Numbers as people write them."""

import re
from collections.abc import Sequence
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knnviz.errors import ReadError
from knnviz.text import quoted

MISSING = frozenset(
    ("", "?", "NA", "N/A", "n/a", "NaN", "nan", "NAN", "null", "NULL", "Null", "<NA>", "\\N")
) | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}
# In any case, these stand for a gap among numbers, but they are values among words.
PLACEHOLDERS = frozenset(
    ("none", "na", "n/a", "n.a.", "nil", "missing", "-", "--", "\u2013", "\u2014", ".", "..")
)

# One cell with the other decimal mark does not outweigh this many that it would multiply by a thousand.
_ODD_CELL_ODDS = 3

# Anything beyond ASCII counts as a letter, because the Unicode letter class is slow to compile.
_LETTER = r"[^\x00-@\[-`{-\x7f]"
_CURRENCY = r"(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF)"
_PARTS = (
    rf"^(?P<sign>[-+(]?) ?(?P<before>{_CURRENCY}?) ?(?P<inner>[-(]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?(?:[eE][-+]?\d+)?)"
    rf" ?(?P<after>[%$]|{_LETTER}{{1,8}}(?:/{_LETTER}+)?|[ck]?m[23]|)(?P<close>[-)]?)$"
)
_GROUPED = r"[1-9]\d{{0,2}}(?:(?:[{0}' ]\d{{3}})+|(?:,\d\d)+[{0}]\d{{3}})"
_FORMS = {
    mark: rf"^(?:(?:\d+|{_GROUPED.format(group)})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?$"
    for mark, group in (".,", ",.")
}


def find_decimal(
    names: Sequence[str], columns: Sequence[pa.Array], separator: str | None, assumed: str | None = None
) -> str:
    """The decimal mark, from the sampled cells that can be read in only one way, or else the `assumed` one."""
    samples = [cells[:: max(1, len(cells) // 100)].drop_null() for cells in columns]
    owner = np.repeat(np.arange(len(samples)), [len(sample) for sample in samples])
    cells = pa.concat_arrays(samples)
    parts = _split(cells)
    point, comma = (_read(parts.field("digits"), mark) for mark in ".,")
    unread = np.isnan(point) & np.isnan(comma)
    among_numbers = (2 * np.bincount(owner, unread) <= np.bincount(owner))[owner] & ~unread
    points = (among_numbers & (np.isnan(comma) | _among(parts.field("before"), ["$", "£"]))).sum()
    commas = (among_numbers & np.isnan(point)).sum()
    if separator == "," and commas < (among_numbers & (point < comma)).sum():
        commas = 0  # A few odd cells do not turn the points of all the others into thousands separators.
    if assumed and not points and not commas:
        return assumed
    # A semicolon hints at a decimal comma, and a comma between cells all but rules one out.
    if not points and not commas and separator != ",":
        for i in np.flatnonzero(among_numbers & (point != comma)):
            if "," in cells[i].as_py() or separator == ";":
                raise ReadError(
                    f"In {quoted(names[owner[i]])}, {quoted(cells[i])} could have a decimal mark or a "
                    "thousands separator. Set the decimal mark to a point or a comma.",
                    "decimal",
                )
    return "," if commas > points else "."


def plain_numbers(cells: pa.Array, decimal: str = ".") -> np.ndarray | None:
    """The cells as floats if all are written as a program would write them, else None."""
    if decimal == ",":
        cells = _swap_marks(cells)
    try:
        cells[:50].cast(pa.float64())  # A cast is slow to fail, so most text should fail here.
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def written_numbers(cells: pa.Array, decimal: str) -> tuple[np.ndarray, str]:
    """Each cell as a float, or NaN if it is no number, and the unit or symbol that they share."""
    plain = pc.match_substring_regex(cells, rf"^-?\d+(?:[{decimal}]\d+)?$")
    if not pc.match_substring_regex(cells.filter(pc.invert(plain)), r"\pN").true_count:
        numbers = plain_numbers(pc.if_else(plain, cells, None), decimal)
        if numbers is not None:
            return numbers, ""
    return _dressed_numbers(cells, decimal)


def _swap_marks(cells: pa.Array) -> pa.Array:
    """Exchange points and commas in the bytes themselves, which is far faster than cell by cell."""
    validity, offsets, data = cells.buffers()
    swapped = pa.py_buffer(data.to_pybytes().translate(bytes.maketrans(b".,", b",.")))
    return pa.Array.from_buffers(cells.type, len(cells), [validity, offsets, swapped], offset=cells.offset)


def _dressed_numbers(cells: pa.Array, decimal: str) -> tuple[np.ndarray, str]:
    parts = _split(cells)
    ours, theirs = (_read(parts.field("digits"), mark) for mark in (decimal, ".,".replace(decimal, "")))
    # A column that was pasted in from elsewhere can have the other mark, and shows it.
    if _ODD_CELL_ODDS * (np.isnan(ours).sum() - np.isnan(theirs).sum()) > (ours < theirs).sum():
        ours, theirs = theirs, ours
    numbers = np.where(np.isnan(ours), theirs, ours)
    signs = pc.binary_join_element_wise(parts.field("sign"), parts.field("inner"), parts.field("close"), "")
    numbers[_among(signs, ["-", "()"])] *= -1
    units = pc.binary_join_element_wise(parts.field("before"), parts.field("after"), "")
    accepted = _shared_units(units.filter(~np.isnan(numbers)))
    numbers[~(_among(units, accepted) & _among(signs, ["", "+", "-", "()"]))] = np.nan
    if accepted[0] == "%":  # As a workbook holds it, so that typed and formatted percentages agree.
        signed = _among(units, ["%"])
        numbers[signed] = _hundredths(numbers[signed])
        if nearer_scale(numbers[~signed], numbers[signed], 0.01) != 1:
            numbers[~signed] = _hundredths(numbers[~signed])
    return numbers, accepted[0]


def _hundredths(numbers: np.ndarray) -> np.ndarray:
    """By moving the decimal point, so that 1.1% is exactly 0.011, which dividing does not give."""
    return np.array([float(Decimal(repr(number)).scaleb(-2)) for number in numbers.tolist()])


def nearer_scale(numbers: np.ndarray, reference: np.ndarray, factor: float) -> float:
    """1 or `factor`, whichever brings the typical size of `numbers` nearer to that of `reference`."""
    sizes = [np.abs(values[np.isfinite(values) & (values != 0)]) for values in (numbers, reference)]
    if not all(map(len, sizes)):
        return 1
    gap = np.log(np.median(sizes[1])) - np.log(np.median(sizes[0]))
    return factor if abs(gap - np.log(factor)) < abs(gap) else 1


def _split(cells: pa.Array) -> pa.StructArray:
    if not pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        cells = pc.replace_substring_regex(pc.utf8_normalize(cells, "NFKC"), "[\u2212\u2013]", "-")
        cells = pc.replace_substring(cells, "\u2019", "'")
    return pc.extract_regex(cells, _PARTS)


def _read(digits: pa.Array, mark: str) -> np.ndarray:
    valid = pc.if_else(pc.match_substring_regex(digits, _FORMS[mark]), digits, None)
    for separator in ".,' ".replace(mark, ""):
        valid = pc.replace_substring(valid, separator, "")
    return pc.replace_substring(valid, mark, ".").cast(pa.float64()).to_numpy(zero_copy_only=False)


def _shared_units(units: pa.Array) -> list[str]:
    """The units under which cells are on one scale, the usual one first."""
    counts = {entry["values"]: entry["counts"] for entry in units.value_counts().to_pylist()}
    bare = counts.pop("", 0)
    unit = max(counts, key=counts.__getitem__, default="")
    if not unit or not unit[-1].isalnum():
        return [unit, ""]
    if len(counts) > 1 or counts[unit] <= bare:
        return [""]
    # One letter may be a multiplier: 10k is not on the scale of 500.
    return [unit] if len(unit) == 1 or not unit.isalpha() else [unit, ""]


def _among(cells: pa.Array, values: list[str]) -> np.ndarray:
    return pc.is_in(cells, pa.array(values)).to_numpy(zero_copy_only=False)


def typed_number(text: str, decimal: str, unit: str) -> float | None:
    """One number as a person types it, for a column with this decimal mark and unit. None if it is no such number."""
    numbers, typed_unit = _dressed_numbers(pa.array([text.strip()]), decimal)
    is_currency = re.fullmatch(r"[A-Z]{0,2}[$£€¥]", typed_unit) is not None
    suits = typed_unit in ("", unit) or (is_currency and not unit)
    return float(numbers[0]) if suits and np.isfinite(numbers[0]) else None
