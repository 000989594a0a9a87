"""The changes that a report's findings suggest. Its row labels must be the rows' numbers."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from knnviz.analysis.inspection.report import Report
from knnviz.data.changes import DropDuplicates, Relabel


def can_accept(report: Report, rows: Sequence[int]) -> bool:
    """Only a class can be corrected. What the neighbours suggest for a number is a guess, and no measurement."""
    return (
        report.overlap is not None
        and bool(rows)
        and bool(pd.Index(rows).isin(report.suspect_labels.index).all())
    )


def accept_suggestions(report: Report, target: str, rows: Sequence[int]) -> Relabel:
    return Relabel(target, tuple(rows), tuple(report.suspect_labels.loc[list(rows), "suggested"].tolist()))


def with_earlier_suspects(report: Report, earlier: Report) -> Report:
    """Also lists the suspect labels of an earlier report that still stand: correcting others does not clear them."""
    assert report.target is not None
    before = earlier.suspect_labels
    before = before[before.index.isin(report.row_labels) & ~before.index.isin(report.suspect_labels.index)]
    classes = report.target.classes[report.row_labels.get_indexer(before.index)]
    standing = before[(classes >= 0) & (report.target.decode(classes) == before["label"].to_numpy())]
    if standing.empty:
        return report
    suspects = pd.concat([report.suspect_labels, standing]).sort_values(
        "score", ascending=False, kind="stable"
    )
    positions = report.positions | {"suspect_labels": report.row_labels.get_indexer(suspects.index)}
    return replace(report, suspect_labels=suspects, positions=positions)


def keep_one_of_each(report: Report) -> DropDuplicates:
    """Leaves out all but one row of each group of duplicates, unless its targets conflict or it may be chance."""
    found = report.duplicates[~report.duplicates["by_chance"]]
    agreed = found[~found["conflict"]] if "conflict" in found else found
    if "label" in agreed:  # The row that stays should be one with a target.
        agreed = agreed.iloc[agreed["label"].isna().argsort(kind="stable")]
    return DropDuplicates(tuple(sorted(agreed.index[agreed.duplicated("group")].tolist())))
