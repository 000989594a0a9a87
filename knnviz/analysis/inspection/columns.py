"""Columns that say too much, say nothing, distort the distance, or hold values that are not what they seem."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from knnviz.analysis.explanation import difference_shares
from knnviz.analysis.inspection.codes import find_codes
from knnviz.analysis.inspection.graph import Graph
from knnviz.analysis.inspection.values import Values
from knnviz.analysis.leaks import find_leaks
from knnviz.analysis.validation.folds import SEED
from knnviz.data.io.names import says_never_negative
from knnviz.engine.features import Features
from knnviz.engine.preprocessing import Preprocessor
from knnviz.engine.target import Target
from knnviz.text import cell_text, counted, percent, quoted

# A column dominates when it supplies over half the distance, and this many times the average other's share.
DOMINANCE = 5.0
# The findings, gravest first.
LEAK, MISSING_VALUE_CODE, NEGATIVE, DOMINANT, SPELLINGS, MISSING, CONSTANT, REPEATED_IDENTIFIER = KINDS = (
    "gives the target away",
    "stand-in",
    "negative values",
    "dominates",
    "spellings",
    "missing values",
    "constant",
    "repeated identifier",
)
# The position that stands for the target among the columns.
TARGET = -1

_PAIRS = 2000
# With more negative values than this, a column has been centred or holds differences, whatever its name.
_FEW_NEGATIVES = 0.05


class Finding(NamedTuple):
    column: Any
    finding: str
    score: float  # a share: of the error removed, of the rows, or of the distance
    value: float  # the missing-value code
    detail: str


@dataclass(frozen=True, eq=False)
class Columns:
    """The cells, column by column. Columns go by their positions, and the target by `TARGET`."""

    features: Features
    target: Target | None
    target_name: Any
    vectors: Mapping[str, int] = field(default_factory=dict)  # the length of each feature that holds any

    @cached_property
    def _vector_of(self) -> dict[Any, str]:
        """The places of a vector are no columns to a reader, so they go by its name."""
        return {f"{name}[{i}]": name for name, length in self.vectors.items() for i in range(length)}

    def name(self, position: int) -> Any:
        name = self.target_name if position == TARGET else self.features.schema.names[position]
        return self._vector_of.get(name, name)

    @property
    def count(self) -> int:
        return len(self.numbers) + len(self.categories) + len(self.vectors)

    @cached_property
    def numbers(self) -> dict[int, np.ndarray]:
        """The numeric columns, with NaN for missing. Classes count if their labels are numbers."""
        features, target = self.features, self.target
        schema = features.schema
        places = {
            position: at
            for at, position in enumerate(schema.numeric)
            if schema.names[position] not in self._vector_of
        }
        numbers = dict(zip(places, features.numbers.T[list(places.values())], strict=True))
        if target is not None and (target.labels is None or isinstance(target.labels[-1], Real)):
            numbers[TARGET] = np.where(target.classes < 0, np.nan, target.decode(target.truth).astype(float))
        return numbers

    @cached_property
    def categories(self) -> dict[int, np.ndarray]:
        """The other columns, with 0 for missing and otherwise 2 more than the place among `levels`."""
        categories = dict(zip(self.features.schema.levels, self.features.codes.T, strict=True))
        if self.target is not None and TARGET not in self.numbers:
            categories[TARGET] = np.where(self.target.classes < 0, 0, self.target.classes + 2)
        return categories

    def levels(self, position: int) -> Any:
        return (
            self.target.labels
            if self.target and position == TARGET
            else self.features.schema.levels[position]
        )

    @cached_property
    def values(self) -> dict[int, Values]:
        return {position: Values.of(column) for position, column in self.numbers.items()}

    @cached_property
    def codes(self) -> dict[int, list[float]]:
        """The missing-value codes of the columns that have any."""
        return find_codes(self.numbers, self.values, list(self.categories.values()))

    def measured(self, position: int) -> Values:
        """A numeric column's values, without its codes."""
        values = self.values[position]
        return values[~np.isin(values.distinct, self.codes[position])] if position in self.codes else values

    def is_code(self, position: int) -> np.ndarray:
        return np.isin(self.numbers[position], self.codes[position])

    @cached_property
    def is_missing(self) -> dict[int, np.ndarray]:
        """For each column with missing values, the rows that lack one."""
        marks = {position: np.isnan(column) for position, column in self.numbers.items()}
        marks |= {position: column == 0 for position, column in self.categories.items()}
        for name in self.vectors:
            first = self.features.schema.names.index(f"{name}[0]")
            marks[first] = np.isnan(self.features.numbers[:, self.features.schema.numeric.index(first)])
        return {position: marks[position] for position in sorted(marks) if marks[position].any()}

    @cached_property
    def constant(self) -> list[int]:
        """The features that are empty, or that hold one value and so add nothing to any distance."""
        numeric = [position for position, values in self.values.items() if len(values) < 2]
        other = [position for position, column in self.categories.items() if column.min() == column.max()]
        return sorted(position for position in numeric + other if position != TARGET)


def check_columns(
    columns: Columns, graph: Graph, preprocessor: Preprocessor, identifiers: pd.Series | None
) -> pd.DataFrame:
    """A line for each finding, indexed by the column's name."""
    findings = [
        *_leaks(columns),
        *_codes(columns),
        *_negatives(columns),
        *_dominant(columns, graph, preprocessor),
        *_spellings(columns),
        *_missing(columns),
        *_constants(columns),
        *_repeated(identifiers),
    ]
    findings.sort(key=lambda one: (KINDS.index(one.finding), -one.score))
    index = pd.Index([one.column for one in findings], name="column", tupleize_cols=False)
    return pd.DataFrame(findings, index, Finding._fields).drop(columns="column")


def incomplete_rows(columns: Columns) -> pd.DataFrame:
    """A line for each row that lacks a value, by position, the emptiest first."""
    counts = np.zeros(len(columns.features), int)
    for is_missing in columns.is_missing.values():
        counts += is_missing
    at = np.flatnonzero(counts)
    at = at[np.argsort(-counts[at], kind="stable")]
    return pd.DataFrame({"count": counts[at], "score": counts[at] / columns.count}, index=at)


def _leaks(columns: Columns) -> Iterator[Finding]:
    for leak in find_leaks(columns.features, columns.target) if columns.target else ():
        yield Finding(leak.column, LEAK, leak.score, np.nan, leak.detail)


def _codes(columns: Columns) -> Iterator[Finding]:
    for position, codes in columns.codes.items():
        values, others = columns.values[position], columns.measured(position).distinct
        for code in codes:
            count = values[values.distinct == code].rows
            detail = f"holds {cell_text(code)} in {counted(count, 'row')}"
            if len(others):
                detail += (
                    f", while its other values run from {cell_text(others[0])} to {cell_text(others[-1])}"
                )
            yield Finding(
                columns.name(position), MISSING_VALUE_CODE, count / len(columns.features), code, detail
            )


def _negatives(columns: Columns) -> Iterator[Finding]:
    for position in columns.numbers:
        values = columns.measured(position)
        if len(values) and values.distinct[0] < 0 and says_never_negative(str(columns.name(position))):
            count = values[values.distinct < 0].rows
            if count <= max(1, _FEW_NEGATIVES * values.rows):
                detail = f"is negative in {counted(count, 'row')}, down to {cell_text(values.distinct[0])}"
                yield Finding(columns.name(position), NEGATIVE, count / len(columns.features), np.nan, detail)


def _dominant(columns: Columns, graph: Graph, preprocessor: Preprocessor) -> Iterator[Finding]:
    """Only where units decide it. Once scaled, a column that supplies most of the distance just varies most."""
    distance, varying = preprocessor.distance, len(preprocessor.schema.names) - len(columns.constant)
    if distance.scaling is not None or distance.metric in ("gower", "mahalanobis") or varying < 2:
        return
    # Pairs of any rows: between neighbours a dominant column looks small, as it is what made them neighbours.
    pairs = np.random.default_rng(SEED).integers(len(graph.places), size=(2, _PAIRS))
    starts, ends = graph.index.points[np.sort(graph.places)[pairs]]
    totals = difference_shares(preprocessor, starts - ends).sum(axis=0)
    share = float(totals.max() / (totals.sum() or 1))
    if share > 0.5 and share >= DOMINANCE * (1 - share) / (varying - 1):
        detail = f"supplies {percent(share)} of the distance between rows"
        yield Finding(columns.name(int(totals.argmax())), DOMINANT, share, np.nan, detail)


def _spellings(columns: Columns) -> Iterator[Finding]:
    for position, column in columns.categories.items():
        levels = columns.levels(position)
        counts = np.bincount(column, minlength=len(levels) + 2)[2:]
        alike = defaultdict(list)
        for level in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]:
            alike[str(levels[level]).strip().casefold()].append(level)
        # In a letter or two, case is often the meaning, as in the genotypes AA, Aa and aa.
        variants = [
            group for text, group in alike.items() if len(group) > 1 and (len(text) > 2 or text == "no")
        ]
        if variants:
            usual, other = (quoted(levels[level]) for level in variants[0][:2])
            share = sum(counts[group[1:]].sum() for group in variants) / len(column)
            detail = f"holds both {usual} and {other}, which count as different values"
            yield Finding(columns.name(position), SPELLINGS, share, np.nan, detail)


def _missing(columns: Columns) -> Iterator[Finding]:
    for position, is_missing in columns.is_missing.items():
        if not is_missing.all():
            share = float(is_missing.mean())
            detail = f"is missing in {counted(int(is_missing.sum()), 'row')} ({percent(share)})"
            yield Finding(columns.name(position), MISSING, share, np.nan, detail)


def _constants(columns: Columns) -> Iterator[Finding]:
    for position in columns.constant:
        is_empty = position in columns.is_missing and columns.is_missing[position].all()
        yield Finding(
            columns.name(position), CONSTANT, 1.0, np.nan, "is empty" if is_empty else "has only one value"
        )


def _repeated(identifiers: pd.Series | None) -> Iterator[Finding]:
    if identifiers is not None and (repeats := identifiers[identifiers.duplicated()].nunique()):
        detail = f"names the rows, but {repeats:,} of its values {'occurs' if repeats == 1 else 'occur'} more than once"
        yield Finding(identifiers.name, REPEATED_IDENTIFIER, repeats / len(identifiers), np.nan, detail)
