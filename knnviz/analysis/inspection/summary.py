"""A report in a few sentences, the gravest first."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from knnviz.analysis.inspection.columns import CONSTANT, DOMINANT, LEAK, MISSING_VALUE_CODE
from knnviz.text import cell_text, counted, rounded

if TYPE_CHECKING:
    from knnviz.analysis.inspection.report import Report

# Two classes overlap when this share of one's near neighbours are of the other.
OVERLAP = 0.25
_ADVICE = {
    LEAK: "Check that it is known before the target is.",
    MISSING_VALUE_CODE: "That probably stands for a missing value.",
    DOMINANT: "Scale the columns, or the others will hardly count.",
}


def summarise(report: "Report") -> list[str]:
    faults = [
        *(sentence for kind in _ADVICE for sentence in _columns(report.columns, kind)),
        *_suspects(report),
        *_duplicates(report.duplicates),
        *_outliers(report.outliers),
        *_constants(report.columns),
    ]
    labels = "suspect labels, " if report.target_checked else ""
    clean = f"The data looks clean: no {labels}outliers, duplicates or troublesome columns."
    return (faults or [clean]) + list(_overlap(report.overlap, len(report.suspect_labels) > 0))


def _columns(columns: pd.DataFrame, kind: str) -> Iterator[str]:
    table = columns[columns["finding"] == kind]
    if len(table):
        others = table.index.unique()[1:]
        likewise = f" The same goes for {_names(others)}." if len(others) else ""
        yield f"Column {table.index.tolist()[0]!r} {table['detail'].iloc[0]}. {_ADVICE[kind]}{likewise}"


def _constants(columns: pd.DataFrame) -> Iterator[str]:
    if len(names := columns.index[columns["finding"] == CONSTANT]):
        yield f"{counted(len(names), 'column')} never {_verb(len(names), 'varies', 'vary')}: {_names(names)}."


def _suspects(report: "Report") -> Iterator[str]:
    if not (count := len(table := report.suspect_labels)):
        return
    start = f"{counted(count, 'row')} {_verb(count, 'has', 'have')}"
    row = table.index[0]
    label = table["label"].iloc[0]
    suggested = table["suggested"].iloc[0]
    if report.overlap is None:
        evidence = f"Row {row} has {rounded(label)}, where they suggest {rounded(suggested)}."
        yield f"{start} a target far from the neighbours' targets. {evidence}"
    else:
        evidence = f"Row {row} is labelled {cell_text(label)}, but looks like {cell_text(suggested)}."
        yield f"{start} a label that the neighbours dispute. {evidence}"


def _duplicates(table: pd.DataFrame) -> Iterator[str]:
    if len(table):
        groups = table.drop_duplicates("group")
        kinds = " or ".join(sorted(set(groups["kind"])))
        conflicts = int(groups["conflict"].sum()) if "conflict" in groups else 0
        conflict = f", {conflicts:,} with conflicting targets" if conflicts else ""
        yield f"{len(table):,} rows are {kinds} duplicates, in {counted(len(groups), 'group')}{conflict}."


def _outliers(table: pd.DataFrame) -> Iterator[str]:
    if count := len(table):
        row = table.index[0]
        column = table["columns"].iloc[0][0]
        yield (
            f"{counted(count, 'row')} {_verb(count, 'is an outlier', 'are outliers')}. "
            f"Row {row} stands furthest apart, most of all in column {column!r}."
        )


def _overlap(overlap: pd.DataFrame | None, suspects: bool) -> Iterator[str]:
    if overlap is not None and len(overlap) > 1:
        shares = overlap.to_numpy() * (1 - np.eye(len(overlap)))
        row, column = np.unravel_index(shares.argmax(), shares.shape)
        if shares.max() >= OVERLAP:
            own = cell_text(overlap.index[row])
            other = cell_text(overlap.columns[column])
            mixing = f"{shares.max():.0%} of class {own}'s neighbours are of class {other}"
            caution = ", so many disputed labels may be right" if suspects else ""
            yield f"Classes overlap: {mixing}{caution}."


def _names(names: pd.Index) -> str:
    more = f" and {len(names) - 3:,} more" if len(names) > 3 else ""
    return ", ".join(map(repr, names[:3].tolist())) + more


def _verb(count: int, one: str, many: str) -> str:
    return one if count == 1 else many
