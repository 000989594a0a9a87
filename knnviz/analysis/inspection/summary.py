"""A report in a few sentences, the gravest first."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from knnviz.analysis.inspection import columns
from knnviz.analysis.inspection.targets import OVERLAP, STRONG_CHANCE
from knnviz.analysis.leaks import Leak, describe_leaks
from knnviz.text import cell_text, counted, listed, percent, quoted, rounded

if TYPE_CHECKING:
    from knnviz.analysis.inspection.report import Report

# Missing values rank among the gravest findings from this share of all cells, or half of one column.
_MANY_MISSING = 0.05
MOSTLY_MISSING = 0.5
_ADVICE = {
    columns.NEGATIVE: "By its name it should not be, so check those rows.",
    columns.DOMINANT: "Scale the columns, or the others will hardly count.",
    columns.SPELLINGS: "If they mean the same, merge them.",
    columns.REPEATED_IDENTIFIER: "If those rows are about the same thing, keep them in one fold.",
}


class Statement(NamedTuple):
    topic: str  # the member of the report that holds the evidence
    text: str


def summarise(report: "Report") -> list[Statement]:
    missing = list(_missing(report))
    is_grave = (
        _missing_share(report) >= _MANY_MISSING
        or (_of_kind(report, columns.MISSING)["score"] >= MOSTLY_MISSING).any()
    )
    faults = [
        *_leaks(report),
        *_codes(report),
        *(missing if is_grave else []),
        *_extremes(report),
        *_columns(report, columns.NEGATIVE),
        *_columns(report, columns.DOMINANT),
        *_wrong_labels(report),
        *_duplicates(report),
        *_columns(report, columns.SPELLINGS),
        *([] if is_grave else missing),
        *_constants(report),
        *_outliers(report),
        *_far_targets(report),
        *_columns(report, columns.REPEATED_IDENTIFIER),
    ]
    remarks = [*_equal_by_chance(report), *_doubtful_labels(report), *_overlap(report)]
    return (faults or [_clean(report)]) + remarks


def _clean(report: "Report") -> Statement:
    if not report.duplicates.empty:  # They may be copies all the same.
        return Statement("duplicates", "No missing values, outliers or troublesome columns were found.")
    topic = "suspect_labels" if report.target_checked else "outliers"
    if (report.suspect_labels["score"] >= 0.5).any():
        return Statement(topic, "No missing values, outliers, duplicates or troublesome columns were found.")
    return Statement(
        topic, "The data looks clean: no missing values, outliers, duplicates or troublesome columns."
    )


def _of_kind(report: "Report", kind: str) -> pd.DataFrame:
    return report.columns[report.columns["finding"] == kind]


def _column(report: "Report", name: Any) -> str:
    is_target = report.target is not None and name == report.target_name
    if is_target and name == "target":
        return "The target"
    return f"{'The target' if is_target else 'Column'} {quoted(name)}"


def _leaks(report: "Report") -> Iterator[Statement]:
    if len(table := _of_kind(report, columns.LEAK)):
        yield Statement(
            "columns", describe_leaks(list(map(Leak, table.index, table["score"], table["detail"])))
        )


def _codes(report: "Report") -> Iterator[Statement]:
    if not len(table := _of_kind(report, columns.MISSING_VALUE_CODE)):
        return
    table = table.iloc[np.argsort(table.index != report.target_name, kind="stable")]
    text = f"{_column(report, table.index[0])} {table['detail'].iloc[0]}."
    text += ' That is probably a code for "missing" or "does not apply".'
    for code, others in list(table.iloc[1:].groupby("value", sort=False))[:3]:
        text += f" So is {cell_text(code)} in {listed(others.index, 3)}."
    yield Statement("columns", text)


def _columns(report: "Report", kind: str) -> Iterator[Statement]:
    if len(table := _of_kind(report, kind)):
        likewise = f" The same goes for {listed(table.index[1:], 3)}." if len(table) > 1 else ""
        text = f"{_column(report, table.index[0])} {table['detail'].iloc[0]}. {_ADVICE[kind]}{likewise}"
        yield Statement("columns", text)


def _constants(report: "Report") -> Iterator[Statement]:
    table = _of_kind(report, columns.CONSTANT)
    is_empty = table["detail"] == "is empty"
    for names, one, many in (
        (table.index[is_empty], "is empty", "are empty"),
        (table.index[~is_empty], "never varies", "never vary"),
    ):
        if len(names):
            yield Statement("columns", f"{_rows(len(names), one, many, 'column')}: {listed(names, 3)}.")


def _missing_share(report: "Report") -> float:
    return float(report.missing["score"].sum() / len(report.features))


def _missing(report: "Report") -> Iterator[Statement]:
    if not len(table := _of_kind(report, columns.MISSING)):
        return
    rows = report.missing
    if len(table) == 1:
        text = f"{_column(report, table.index[0])} {table['detail'].iloc[0]}."
    else:
        emptiest = ", ".join(
            f"{quoted(name)} ({percent(share)})" for name, share in table["score"].head(3).items()
        )
        text = (
            f"{rows['count'].sum():,} values are missing ({percent(_missing_share(report))} of cells), in "
            f"{counted(len(rows), 'row')}. They are {'commonest ' if len(table) > 3 else ''}in {emptiest}."
        )
    schema = report.features.schema
    is_category = table.index[0] in [schema.names[position] for position in schema.levels]
    if is_category and table["score"].iloc[0] >= MOSTLY_MISSING:
        text += ' In a category, that may just mean "none".'
    if mostly_empty := int(((rows["score"] >= MOSTLY_MISSING) & (rows["count"] > 1)).sum()):
        text += f" {_rows(mostly_empty, 'lacks half of its', 'lack half of their')} values or more."
    yield Statement("missing", text)


def _extremes(report: "Report") -> Iterator[Statement]:
    if len(table := report.outliers.dropna(subset="value")):
        first = table.iloc[0]
        more = (
            f" {_rows(len(table) - 1, 'holds', 'hold', 'more row')} such a value." if len(table) > 1 else ""
        )
        yield Statement(
            "outliers",
            f"{report.names.one(table.index[0])} has {cell_text(first['value'])} in {quoted(first['columns'][0])}, "
            f"far beyond that column's usual {cell_text(first['low'])} to {cell_text(first['high'])}.{more}",
        )


def _outliers(report: "Report") -> Iterator[Statement]:
    if count := len(table := report.outliers[report.outliers["value"].isna()]):
        noun = "other row" if count < len(report.outliers) else "row"
        yield Statement(
            "outliers",
            f"{_rows(count, 'is an outlier, far from its', 'are outliers, far from their', noun)} neighbours. "
            f"{report.names.one(table.index[0])} stands {'furthest ' if count > 1 else ''}apart, "
            f"most of all in {quoted(table['columns'].iloc[0][0])}.",
        )


def _is_strong(report: "Report") -> pd.Series:
    return (report.suspect_labels["score"] >= STRONG_CHANCE) & ~report.suspect_labels["overlapping"]


def _wrong_labels(report: "Report") -> Iterator[Statement]:
    if report.overlap is None or not len(table := report.suspect_labels[_is_strong(report)]):
        return
    label, suggested = (cell_text(table[name].iloc[0]) for name in ("label", "suggested"))
    yield Statement(
        "suspect_labels",
        f"{_rows(len(table), 'has a label that its', 'have a label that their')} neighbours contradict. "
        f"{report.names.one(table.index[0])} is labelled {label}, but looks like {suggested}.",
    )


def _doubtful_labels(report: "Report") -> Iterator[Statement]:
    """Where classes overlap, that statement speaks for them."""
    if report.overlap is None or _overlapping_classes(report) is not None:
        return
    is_strong = _is_strong(report)
    if count := int((~is_strong).sum()):
        noun = "more label" if is_strong.any() else "label"
        yield Statement(
            "suspect_labels", f"{_rows(count, 'is', 'are', noun)} worth a second look, but may well be right."
        )


def _far_targets(report: "Report") -> Iterator[Statement]:
    if report.overlap is None and len(table := report.suspect_labels):
        label, suggested = table[["label", "suggested"]].iloc[0]
        yield Statement(
            "suspect_labels",
            f"In {counted(len(table), 'row')}, the target is far from the neighbours' targets. "
            f"{report.names.one(table.index[0])} has {rounded(label)}, where they suggest {rounded(suggested)}. "
            "Such a value may well be real, with a cause that the features lack.",
        )


def _duplicates(report: "Report") -> Iterator[Statement]:
    if len(table := report.duplicates[~report.duplicates["by_chance"]]):
        groups = table.drop_duplicates("group")
        kinds = " or ".join(sorted(set(groups["kind"])))
        conflicts = int(groups["conflict"].sum()) if "conflict" in groups else 0
        conflict = f", {conflicts:,} with conflicting targets" if conflicts else ""
        text = f"{len(table):,} rows are {kinds} duplicates, in {counted(len(groups), 'group')}{conflict}."
        yield Statement("duplicates", text)


def _equal_by_chance(report: "Report") -> Iterator[Statement]:
    if len(table := report.duplicates[report.duplicates["by_chance"]]):
        rows = counted(len(table), "more row" if len(table) < len(report.duplicates) else "row")
        yield Statement(
            "duplicates",
            f"{rows} have the same features as another, in {counted(table['group'].nunique(), 'group')}. "
            "In columns like these, that can be chance.",
        )


def _overlapping_classes(report: "Report") -> tuple[Any, Any, float] | None:
    """The class that mixes most, the class that it mixes with most, and the share of its neighbours in any other."""
    if report.overlap is None or report.target is None:
        return None
    # A class of a few rows cannot fill its own neighbourhoods.
    sizes = np.bincount(report.target.classes[report.target.known])
    shares = report.overlap.to_numpy() * (1 - np.eye(len(report.overlap)))
    if len(large := sizes[sizes > 0] >= 10) == len(shares):
        shares[~large] = 0
    row = shares.sum(axis=1).argmax()
    if shares[row].sum() < OVERLAP:
        return None
    return report.overlap.index[row], report.overlap.columns[shares[row].argmax()], float(shares[row].sum())


def _overlap(report: "Report") -> Iterator[Statement]:
    if mixed := _overlapping_classes(report):
        own, other, share = mixed
        assert report.overlap is not None
        of_others = "of other classes, most often " if len(report.overlap) > 2 else ""
        text = (
            f"Classes overlap: {percent(share)} of the neighbours of {quoted(cell_text(own))} rows are "
            f"{of_others}{quoted(cell_text(other))}."
        )
        if not _is_strong(report).all():
            text += " So a label that differs from its neighbours' need not be wrong."
        yield Statement("overlap", text)


def _rows(count: int, one: str, many: str, noun: str = "row") -> str:
    """`1 row is`, `2 rows are`."""
    return f"{counted(count, noun)} {one if count == 1 else many}"
