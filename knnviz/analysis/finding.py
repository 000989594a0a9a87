"""Finding rows by their identifier, their number or their text."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from knnviz.data.dataset import Dataset, holds_numbers
from knnviz.text import counted, quoted

MOST_MATCHES = 30
_EXCERPT = 70


@dataclass(frozen=True)
class Match:
    position: int
    name: str
    excerpt: str  # the cell that matches, unless that is the name


@dataclass(frozen=True)
class Matches:
    first: list[Match]
    is_certain: bool  # whether the first is the row that was asked for
    remark: str


def find_rows(data: Dataset, text: str) -> Matches:
    """An exact identifier wins. Otherwise every text column is searched, whatever its role."""
    text = text.strip()
    if numbered := re.fullmatch(r"row (\d{1,9})|.*\(row (\d{1,9})\)", text, re.IGNORECASE):
        return _by_number(data, int(numbered[1] or numbered[2]))
    bare = text[len(data.names.prefix) :] if text.lower().startswith(data.names.prefix.lower()) else text
    exact = _with_identifier(data, bare)
    if len(exact) == 1:
        return Matches(_matches(data, exact, {}), True, "")
    is_number = bare.isdecimal() and len(bare) < 10
    if is_number and not len(exact) and not _has_numbered_identifiers(data):
        by_number = _by_number(data, int(bare))
        if by_number.first or data.identifier is None:
            return by_number
    positions, columns = _containing(data, text)
    positions = np.r_[exact, positions[~np.isin(positions, exact)]]
    # Another row's identifier may hold the same digits, but that is not the row that was asked for.
    is_absent = not len(exact) and bool(re.search(r"\d$", bare)) and _has_numbered_identifiers(data)
    remarks = [f"No row has the {data.identifier} {quoted(bare)}."] if is_absent else []
    if len(positions):
        cut = f" The first {MOST_MATCHES} are listed." if len(positions) > MOST_MATCHES else ""
        remarks.append(
            f"{counted(len(positions), 'row')} {'contains' if len(positions) == 1 else 'contain'} it.{cut}"
        )
    return Matches(
        _matches(data, positions[:MOST_MATCHES], columns, text),
        len(positions) == 1 and not is_absent,
        " ".join(remarks) or f"No row contains {quoted(text)}.",
    )


def _by_number(data: Dataset, number: int) -> Matches:
    numbers = data.table.index
    if number in numbers:
        return Matches(_matches(data, np.array([numbers.get_loc(number)]), {}), True, "")
    why = "A change leaves it out." if number < numbers[-1] else f"The last is row {numbers[-1]}."
    return Matches([], False, f"There is no row {number}. {why}")


def _has_numbered_identifiers(data: Dataset) -> bool:
    if data.identifier is None:
        return False
    return bool(data.table[data.identifier].head(50).astype("str").str.contains(r"\d$").mean() > 0.8)


def _with_identifier(data: Dataset, text: str) -> np.ndarray:
    for name in data.having("identifier"):
        column = data.table[name]
        if holds_numbers(column):
            is_match = column == pd.to_numeric(text, errors="coerce")
        elif not (is_match := column.astype("str") == text).any():
            is_match = column.astype("str").str.lower() == text.lower()
        if is_match.any():
            return np.flatnonzero(is_match)
    return np.empty(0, int)


def _containing(data: Dataset, text: str) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """The rows that contain the text, those with it in their identifier first, and the marks of each column."""
    names = [name for name, column in data.table.items() if not holds_numbers(column)]
    marks = {
        name: data.table[name].astype("str").str.contains(text, case=False, regex=False).to_numpy(bool)
        for name in sorted(names, key=lambda name: name != data.identifier)
        if not isinstance(data.table[name].dtype, pd.ArrowDtype)
    }
    return pd.unique(np.concatenate([np.empty(0, int), *map(np.flatnonzero, marks.values())])), marks


def _matches(
    data: Dataset, positions: np.ndarray, marks: dict[str, np.ndarray], text: str = ""
) -> list[Match]:
    matches = []
    for position, name in zip(positions.tolist(), data.names.of(data.table.index[positions]), strict=True):
        column = next((column for column in marks if marks[column][position]), data.identifier)
        cell = "" if column == data.identifier else str(data.table[column].iloc[position])
        start = max(0, cell.lower().find(text.lower()) - _EXCERPT // 2) if len(cell) > _EXCERPT else 0
        excerpt = "…" * (start > 0) + cell[start : start + _EXCERPT] + "…" * (start + _EXCERPT < len(cell))
        matches.append(Match(position, name, cell and f"{column}: {excerpt}"))
    return matches
