"""What an inspection found."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from knnviz.analysis.inspection.duplicates import Flattery, measure_flattery
from knnviz.analysis.inspection.graph import NEAREST
from knnviz.analysis.inspection.summary import Statement, summarise
from knnviz.data.row_names import RowNames
from knnviz.engine.features import Features
from knnviz.engine.preprocessing import Preprocessor
from knnviz.engine.search.index import Index
from knnviz.engine.target import Target
from knnviz.errors import InputError, require_whole
from knnviz.text import cell_text, counted


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """The result of `inspect`. Print it for a summary.

    Its tables hold only what was flagged, worst first. Tables of rows are indexed by X's row labels.

    Attributes
    ----------
    summary : list of str
        The findings in a few sentences, the gravest first.
    notes : list of str
        What could not be checked, and why.
    suspect_labels : DataFrame
        `label`, `suggested` and `score`. For classes, the score is the chance that the label is wrong,
        `agreeing` is the label's share among 5 neighbours, and `overlapping` says that the two classes overlap.
        For regression, the score is the distance from the neighbours' value, in robust standard deviations.
    outliers : DataFrame
        `score` (the outlier factor), the `columns` responsible, and their `share` of the distance. Rows with
        one extreme cell come first, with its `value` and the `low` and `high` of the column's other values.
    duplicates : DataFrame
        `group`, `kind` ("exact" or "near"), the group's `size`, and `by_chance` for equal rows that need not
        be copies. With a target, also `conflict` and `label`.
    missing : DataFrame
        For each row that lacks values, their `count`, and their share of its cells as `score`.
    columns : DataFrame
        A line for each finding, indexed by column name: `finding`, `score`, `value` (a missing-value code)
        and `detail`.
    overlap : DataFrame of shape (n_classes, n_classes), or None
        For each class, the share of each class among its rows' 5 neighbours. None unless classes were checked.
    target_checked : bool
        Whether there was a target that could be checked.

    Examples
    --------
    >>> import knnviz as kv
    >>> iris = kv.load("iris")
    >>> report = kv.inspect(iris.X, iris.y)
    >>> report.duplicates.query("kind == 'exact'").index.tolist()
    [101, 142]
    """

    suspect_labels: pd.DataFrame
    outliers: pd.DataFrame
    duplicates: pd.DataFrame
    missing: pd.DataFrame
    columns: pd.DataFrame
    overlap: pd.DataFrame | None
    notes: list[str]
    target_checked: bool
    row_labels: pd.Index
    names: RowNames
    positions: dict[str, np.ndarray]  # of the rows in each table of rows, since labels may repeat
    features: Features
    target: Target | None
    target_name: Any
    preprocessor: Preprocessor

    @cached_property
    def statements(self) -> list[Statement]:
        """The summary, with the topic of each statement."""
        return summarise(self)

    @property
    def summary(self) -> list[str]:
        return [statement.text for statement in self.statements]

    def __repr__(self) -> str:
        return "\n".join(self.summary + self.notes)

    @cached_property
    def _index(self) -> Index:
        return Index(self.preprocessor.points, self.preprocessor.norm)

    def nearest(self, position: int, k: int = NEAREST) -> pd.Series:
        """Find the rows nearest to one row, as evidence for a finding.

        Parameters
        ----------
        position : int
            The row's position in X, from 0.
        k : int, default=5
            The number of other rows to list, if there are that many.

        Returns
        -------
        Series of shape (k,)
            Their distances, nearest first, indexed by their positions.

        Raises
        ------
        InputError
            If there is no such row.

        Examples
        --------
        >>> import knnviz as kv
        >>> iris = kv.load("iris")
        >>> report = kv.inspect(iris.X, iris.y)
        >>> report.nearest(101, k=1).to_dict()
        {142: 0.0}
        """
        require_whole("position", position, 0)
        require_whole("k", k, 1)
        if position >= (count := len(self.features)):
            raise InputError(
                f"position is {position}, but the last row is {count - 1}. Choose a smaller one."
            )
        own = np.array([position])
        neighbors = self._index.search(self.preprocessor.points[own], min(k, count - 1), own)
        return pd.Series(neighbors.distances[0], neighbors.rows[0], name="distance")

    def flattery(self, max_k: int = 20, sample: int | None = None) -> Flattery:
        """Measure how far duplicates make cross-validation optimistic. This costs two error curves.

        Parameters
        ----------
        max_k : int, default=20
            The largest k to try.
        sample : int, optional
            Score only this many held-out rows, still against all training rows.

        Returns
        -------
        Flattery
            The error curves with duplicates in different folds, and with each group of them in one.

        Raises
        ------
        InputError
            If `inspect` was given no target, or too few rows differ to fill two folds.

        Examples
        --------
        >>> import knnviz as kv
        >>> iris = kv.load("iris")
        >>> report = kv.inspect(iris.X, iris.y)
        >>> report.flattery(max_k=3).grouped.k
        array([1, 2, 3])
        """
        if self.target is None:
            raise InputError("There is no error to flatter without a target. Pass y to inspect.")
        require_whole("max_k", max_k, 1)
        if sample is not None:
            require_whole("sample", sample, 1)
        groups = self.duplicates["group"].set_axis(self.positions["duplicates"])
        groups = groups[~self.duplicates["by_chance"].to_numpy()]  # New rows will meet their equals too.
        return measure_flattery(self.features, self.target, self.preprocessor.distance, groups, max_k, sample)

    def findings(self) -> pd.DataFrame:
        """Gather every finding in one table.

        Returns
        -------
        DataFrame
            A line for each finding: `finding`, `row`, `column`, `score`, `label`, `suggested`, `group`,
            `conflict` and `detail`. Cells that do not apply are missing. If a Dataset with an identifier was
            inspected, `identifier` follows `row`.

        Examples
        --------
        >>> import knnviz as kv
        >>> iris = kv.load("iris")
        >>> report = kv.inspect(iris.X, iris.y)
        >>> report.findings().query("finding == 'exact duplicate'")["row"].tolist()
        [101, 142]
        """
        causes = [", ".join(map(str, names)) for names in self.outliers["columns"]]
        extremes = self.outliers["value"].map(lambda value: f"holds {cell_text(value)}", na_action="ignore")
        doubts = np.where(self.duplicates["by_chance"], "may be chance", "")
        lacking = [f"lacks {counted(count, 'value')}" for count in self.missing["count"]]
        of_rows = [
            self.suspect_labels.astype(object).assign(finding="suspect label"),
            self.outliers.assign(finding="outlier", column=causes, detail=extremes.to_numpy(object)),
            self.duplicates.astype(object).assign(
                finding=self.duplicates["kind"].astype(object) + " duplicate", detail=doubts
            ),
            self.missing.assign(finding="incomplete row", detail=np.array(lacking, object)),
        ]
        parts = [self.columns.reset_index().astype(object)]
        parts += [
            part.assign(row=pd.Series(part.index.tolist(), part.index, object).array) for part in of_rows
        ]
        order = ["finding", "row", "column", "score", "label", "suggested", "group", "conflict", "detail"]
        table = pd.concat(parts, ignore_index=True).reindex(columns=order).astype({"score": float})
        if self.names.identifiers is not None:
            table.insert(2, "identifier", self.names.identifiers.astype(object).reindex(table["row"]).array)
        return table
