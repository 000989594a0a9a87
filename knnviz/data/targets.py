"""Which column is to be predicted, and whether as classes or as an amount."""

from collections.abc import Sequence

from knnviz.data.dataset import Task
from knnviz.data.io.columns import FEW_LEVELS
from knnviz.data.io.names import words
from knnviz.data.io.records import Column
from knnviz.data.roles import MOST_CATEGORIES

# Names that mark the answer wherever it stands, the surest first.
_ANSWERS = (
    *("target", "label", "outcome", "survived", "churn", "attrition", "exited", "class", "classes"),
    *("species", "diagnosis", "variety", "y"),
)
# Names of what is often predicted, but is as often a feature.
_OUTCOMES = ("price", "quality", "mpg", "medv", "sales", "charges", "salary", "response", "result")


def guess_target(candidates: Sequence[Column]) -> tuple[str, str] | None:
    """The likeliest target among the columns that could be features, and the reason for it."""
    if len(candidates) < 2:
        return None
    # A year is whole and repeats like a class, but says when a row was seen.
    likely = [column for column in candidates if _subject(column.name) != "year"] or candidates
    last = next((column for column in reversed(likely) if column.distinct > 1), None)
    if last is None:
        return None
    plain_classes = _holds_classes(last) and (not last.numeric or last.distinct == 2)
    named = _named(likely, _ANSWERS) or (None if plain_classes else _named(likely, _OUTCOMES))
    if named:
        return named.name, "of its name"
    if _holds_classes(last):
        return last.name, "it comes last and holds a few repeated values"
    if _holds_classes(likely[0]):
        return likely[0].name, "it comes first and holds a few repeated values"
    return last.name, "it comes last"


def guess_task(column: Column) -> Task:
    return "classification" if not column.numeric or _holds_classes(column) else "regression"


def names_answer(name: str) -> bool:
    """Whether a name such as `class_id` marks the target, though it also reads as an identifier."""
    return _subject(name) in _ANSWERS


def _subject(name: str) -> str:
    return "".join(word for word in words(name) if word != "id")


def _named(columns: Sequence[Column], names: Sequence[str]) -> Column | None:
    subjects = [(_subject(column.name), words(column.name)[-1], column) for column in reversed(columns)]
    if any(subject == "x" for subject, _, _ in subjects):
        names = [name for name in names if name != "y"]  # Beside x it is a coordinate.
    for name in names:
        for subject, ending, column in subjects:
            matches = subject == name or (ending == name and name in ("target", "label", "price"))
            if matches and column.distinct > 1:
                return column
    return None


def _holds_classes(column: Column) -> bool:
    if not column.numeric:
        return column.distinct > 1
    if not column.is_integer:
        return False
    if _subject(column.name) in ("class", "label", "species"):
        return column.distinct <= MOST_CATEGORIES
    return column.distinct == 2 or 1 < column.distinct <= min(FEW_LEVELS, column.present / 2)
