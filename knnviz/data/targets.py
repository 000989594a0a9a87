"""Which column is to be predicted, and whether as classes or as a number."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from knnviz.data.dataset import Task
from knnviz.data.io.columns import FEW_LEVELS
from knnviz.data.io.names import words
from knnviz.data.io.records import Column
from knnviz.data.roles import MOST_CATEGORIES
from knnviz.data.vocabulary import MARKER, name_weight, subject_of

# The weight of each piece of evidence.
_IN_FILE_NAME = 3
_LAST = 3.1
_FIRST = 1
_HOLDS_CLASSES = 1.5
_ONLY_OF_ITS_TYPE = 1.5
# For a column at either end, or of two values: times the share of its variance that the others explain.
_EXPLAINED = 2
# A guess is sure with this much from its name, and this lead over the next.
_CLEAR_NAME = 3.5
_CLEAR_LEAD = 2
# Under this share explained, a number follows from nothing; over the next, a column only repeats others.
_UNEXPLAINED = 0.2
_REDUNDANT = 0.98
_SEEN_OFTEN = 30
_MOST_COMPARED = 100
_MOST_OFFERED = 4
_SAMPLE_ROWS = 2000


@dataclass(frozen=True)
class TargetGuess:
    name: str | None
    reason: str = ""
    candidates: tuple[str, ...] = ()  # where the evidence is weak, the likeliest first


@dataclass
class _Evidence:
    column: Column
    of_name: float = 0
    of_place: float = 0
    of_content: float = 0
    reasons: list[str] = field(default_factory=list)

    @property
    def total(self) -> float:
        return self.of_name + self.of_place + self.of_content


def guess_target(
    features: Sequence[Column], file_name: str, *, has_totals: bool, has_identifier: bool
) -> TargetGuess:
    """Rank the columns that could be features on their names, places and contents together."""
    weighed = _weigh(features, file_name)
    if len(features) < 2 or not weighed:
        return TargetGuess(None)
    explained: dict[str, float] = {}
    if max(evidence.of_name for evidence in weighed) < _CLEAR_NAME:
        explained = _explained_shares(features)
        for evidence in weighed:
            share = explained.get(evidence.column.name, 0)
            if share < _REDUNDANT and (evidence.of_place or _has_two_values(evidence.column)):
                evidence.of_content += _EXPLAINED * share
    ranked = sorted(weighed, key=lambda evidence: evidence.total)[::-1]  # Among equals, the later column.
    best, candidates = ranked[0], tuple(evidence.column.name for evidence in ranked[:_MOST_OFFERED])
    lead = best.total - ranked[1].total if len(ranked) > 1 else np.inf
    is_named = best.of_name >= _CLEAR_NAME
    is_plain_class = not best.column.numeric or best.column.distinct == 2
    is_last = best.of_place >= _LAST
    stands_out = is_last and (best.of_name > 0 or (is_plain_class and best.of_place > _LAST))
    # A table with a line of totals is a report, and named rows whose likeliest number follows from nothing a list.
    is_a_number = best.column.named and guess_task(best.column) == "regression"
    is_a_list = (
        is_a_number
        and has_identifier
        and len(features) > 3
        and explained.get(best.column.name, 1) < _UNEXPLAINED
    )
    if not is_named and (has_totals or is_a_list):
        return TargetGuess(None, candidates=candidates)
    has_rival = any(other.of_name >= max(_IN_FILE_NAME, best.of_name) for other in ranked[1:])
    is_sure = (is_named or stands_out) and lead >= _CLEAR_LEAD and not has_rival
    reason = " and ".join(best.reasons[:2]) or "no other column is likelier"
    return TargetGuess(best.column.name, reason, () if is_sure else candidates)


def guess_task(column: Column, features: int = 0) -> Task:
    """With more `features` than rows, as in a few images, digits are classes even if few of them repeat."""
    is_digit = (
        features > len(column.values) and column.is_integer and column.values.dropna().between(0, 9).all()
    )
    return "classification" if not column.numeric or is_digit or _holds_classes(column) else "regression"


def names_answer(name: str) -> bool:
    """Whether a name such as `class_id` marks the target, though it also reads as an identifier."""
    subject = subject_of(name)
    return len(subject) == 1 and (
        name_weight(subject) == MARKER or subject[0] in ("class", "y", "species", "diagnosis")
    )


def _weigh(features: Sequence[Column], file_name: str) -> list[_Evidence]:
    # A year is whole and repeats like a class, but says when a row was seen.
    columns = [column for column in features if not column.width and subject_of(column.name) != ["year"]]
    has_x = any(subject_of(column.name) == ["x"] for column in columns) and len(columns) > 2
    file_words = [word.rstrip("0123456789") for word in words(file_name.partition(".")[0])]
    weighed = [_of_name(column, file_words, has_x, column in (columns[0], columns[-1])) for column in columns]
    # Of very many, only those with a name or a place to commend them, as the rest cost time.
    if len(columns) > _MOST_COMPARED:
        weighed = [
            each for i, each in enumerate(weighed) if i == 0 or i >= len(columns) - 4 or each.of_name > 0
        ]
    weighed = [evidence for evidence in weighed if _could_be_target(evidence)]
    is_any_named = any(evidence.of_name >= _CLEAR_NAME for evidence in weighed)
    odd_one = _outside_series(columns)
    types = Counter(map(_type_of, [] if is_any_named else columns))
    last = next((each for each in reversed(weighed) if each.column in columns[-4:]), None)
    for evidence in weighed:
        column, is_first = evidence.column, evidence.column is columns[0]
        if evidence is last or is_first:
            evidence.of_place += _LAST if evidence is last else _FIRST
            if len(columns) > 2 and types[_type_of(column)] == 1:
                evidence.of_place += _ONLY_OF_ITS_TYPE
            evidence.reasons.append(f"it comes {'last' if evidence is last else 'first'}")
        if column is odd_one:
            evidence.of_place += _LAST + _ONLY_OF_ITS_TYPE
            evidence.reasons.append("the other columns are numbered")
        if guess_task(column, len(columns)) == "classification":
            evidence.of_content += _HOLDS_CLASSES
            evidence.reasons.append("it holds a few repeated values")
    return weighed


def _outside_series(columns: Sequence[Column]) -> Column | None:
    """The only column with a name of its own, beside such as F1 to F9."""
    stems = [column.name.rstrip("0123456789") for column in columns]
    counts = Counter(stems)
    lone = [column for column, stem in zip(columns, stems, strict=True) if counts[stem] == 1]
    return lone[0] if len(counts) == 2 and len(lone) == 1 and len(columns) > 4 else None


def _of_name(column: Column, file_words: list[str], has_x: bool, is_at_an_end: bool) -> _Evidence:
    evidence, subject = _Evidence(column), subject_of(column.name)
    if not column.named or (has_x and subject == ["y"]):  # Beside x, y is a coordinate.
        return evidence
    evidence.of_name = name_weight(subject)
    # In the middle, it is as often the class of a ticket or a car.
    if subject == ["class"] and not is_at_an_end:
        evidence.of_name /= 2
    titles = {*file_words, *(word.removesuffix("s") for word in file_words), "".join(file_words)}
    if len("".join(subject)) >= 3 and ("".join(subject) in titles or set(subject) <= titles):
        evidence.of_name += _IN_FILE_NAME
    elif evidence.of_name > 0 and titles.intersection(subject):
        evidence.of_name += _IN_FILE_NAME / 2
    if column.is_marked_as_class:
        evidence.of_name += 2 * MARKER
    if evidence.of_name > 0:
        evidence.reasons.append(
            "the file marks it as the class" if column.is_marked_as_class else "its name suggests it"
        )
    return evidence


def _could_be_target(evidence: _Evidence) -> bool:
    """Not if it is mostly empty or nearly constant. A rare event counts if it is named as one, or is seen often."""
    column = evidence.column
    if 2 * column.present < len(column.values):
        return False
    first = column.first_counts
    if len(first) > FEW_LEVELS or first.total() - max(first.values(), default=0) >= _SEEN_OFTEN:
        return True
    if column.distinct < 2:
        return False
    if column.distinct > FEW_LEVELS or evidence.of_name >= _CLEAR_NAME:
        return True
    unusual = column.present - int(column.values.value_counts().iloc[0])
    return unusual >= min(max(0.02 * column.present, 2 if column.present >= 10 else 1), _SEEN_OFTEN)


def _has_two_values(column: Column) -> bool:
    return len(column.first_counts) <= 2 and column.distinct == 2


def _type_of(column: Column) -> str:
    if not column.numeric:
        return "text"
    if not column.is_integer:
        return "fractions"
    return "classes" if len(column.first_counts) <= FEW_LEVELS >= column.distinct else "whole numbers"


def _explained_shares(features: Sequence[Column]) -> dict[str, float]:
    """For each column of numbers or of two classes, the share of its variance that a linear fit explains."""
    rows = len(features[0].values)
    if len(features) > _MOST_COMPARED or rows < max(50, 5 * len(features)):
        return {}
    names, numbers = [], []
    for column in features:
        sample = column.values.array[:: max(1, rows // _SAMPLE_ROWS)]
        if column.numeric:
            names.append(column.name)
            numbers.append(_quantiles(sample.to_numpy(float, na_value=np.nan)))
        elif not column.width:
            codes = pd.factorize(sample)[0]
            for code in range(min(codes.max(), FEW_LEVELS)):
                names.append(column.name)
                numbers.append(codes == code)
    if len(numbers) < 2:
        return {}
    spreads = np.cov(np.array(numbers, float))
    precisions = np.linalg.inv(spreads + 1e-9 * np.eye(len(spreads))).diagonal()
    shares = 1 - 1 / np.maximum(precisions * spreads.diagonal(), 1)
    return pd.Series(shares, names).groupby(level=0).max().to_dict()


def _quantiles(numbers: np.ndarray) -> np.ndarray:
    """Each number's mid-rank as a share of them all, and the middle for a missing one."""
    _, places, counts = np.unique(numbers, return_inverse=True, return_counts=True)
    is_missing = np.isnan(numbers)
    return np.where(is_missing, 0.5, (counts.cumsum() - counts / 2)[places] / max(1, (~is_missing).sum()))


def _holds_classes(column: Column) -> bool:
    if not column.numeric:
        return column.distinct > 1
    if subject_of(column.name) in (["class"], ["label"], ["species"]):
        return column.is_integer and column.distinct <= MOST_CATEGORIES
    if len(column.first_counts) > FEW_LEVELS or not column.is_integer:
        return False
    return column.distinct == 2 or 1 < column.distinct <= min(FEW_LEVELS, column.present / 2)
