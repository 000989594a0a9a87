"""The changes that a report's findings suggest. Its row labels must be the rows' numbers."""

from collections.abc import Sequence

from knnviz.analysis.inspection.report import Report
from knnviz.data.changes import DropDuplicates, Relabel
from knnviz.text import rounded


def accept_suggestions(report: Report, target: str, rows: Sequence[int]) -> Relabel:
    labels = report.suspect_labels.loc[list(rows), "suggested"].tolist()
    if report.target is not None and report.target.is_regression:  # With no more digits than were shown.
        labels = [float(rounded(label).replace(",", "")) for label in labels]
    return Relabel(target, tuple(rows), tuple(labels))


def keep_one_of_each(report: Report) -> DropDuplicates:
    """Leaves out all but one row of each group of duplicates, except where the group's targets conflict."""
    found = report.duplicates
    agreed = found[~found["conflict"]] if "conflict" in found else found
    if "label" in agreed:  # The row that stays should be one with a target.
        agreed = agreed.iloc[agreed["label"].isna().argsort(kind="stable")]
    return DropDuplicates(tuple(sorted(agreed.index[agreed.duplicated("group")].tolist())))
