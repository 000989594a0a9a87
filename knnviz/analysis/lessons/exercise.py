"""A few labelled points to work through: drawn at random, or typed in."""

import re
from dataclasses import dataclass

import numpy as np

from knnviz.data.generators import generate
from knnviz.engine.target import encode_target
from knnviz.errors import InputError
from knnviz.text import counted

# More would not fit on a slide.
FEWEST_ROWS = 3
MOST_ROWS = 16
MOST_COLUMNS = 3
MOST_CLASSES = 5
LONGEST_LABEL = 12
# Between these, plain squares neither overflow nor vanish.
_SMALLEST, _LARGEST = 1e-9, 1e9
UNKNOWN = "?"


@dataclass(frozen=True, eq=False)
class Exercise:
    X: np.ndarray  # (n, columns)
    y: np.ndarray  # (n,) text
    classes: np.ndarray  # sorted as the engine sorts them

    @property
    def asked(self) -> int | None:
        """The row whose class is to be found, if there is one."""
        return int(np.argmax(self.y == UNKNOWN)) if UNKNOWN in self.y else None


def uniform(n: int = 10, seed: int = 42) -> Exercise:
    data = generate("uniform", n, labelled=True, random_state=seed)
    return _exercise(data.X.to_numpy(), np.array(data.y, dtype=str))


def typed(text: str) -> Exercise:
    """A line a point: its numbers, then its class, parted by blanks, commas or semicolons."""
    lines = {i + 1: re.findall(r"[^\s,;]+", line) for i, line in enumerate(text.splitlines())}
    lines = {number: cells for number, cells in lines.items() if cells}
    if not FEWEST_ROWS <= len(lines) <= MOST_ROWS:
        raise InputError(
            f"The exercise has {counted(len(lines), 'point')}. Type {FEWEST_ROWS} to {MOST_ROWS}, one a line."
        )
    width = len(next(iter(lines.values()))) - 1
    X = np.array([_point(cells, line, width) for line, cells in lines.items()])
    y = np.array([cells[-1] for cells in lines.values()])
    if (unknown := int((y == UNKNOWN).sum())) > 1:
        raise InputError(f"{unknown} points have the class {UNKNOWN}. Ask about one point at a time.")
    if (classes := len(set(y) - {UNKNOWN})) > MOST_CLASSES:
        raise InputError(
            f"The exercise has {classes} classes. End each line with one of at most {MOST_CLASSES}."
        )
    return _exercise(X, y)


def _exercise(X: np.ndarray, y: np.ndarray) -> Exercise:
    known = y[y != UNKNOWN]
    numbered = all(re.fullmatch(r"0|-?[1-9][0-9]*", label) for label in known)
    labels = encode_target(known.astype(int) if numbered else known, "classification", len(known)).labels
    return Exercise(X, y, np.array(labels, dtype=str))


def _point(cells: list[str], line: int, width: int) -> list[float]:
    count = len(cells) - 1
    if not 1 <= count <= MOST_COLUMNS:
        raise InputError(
            f"Line {line} has {counted(len(cells), 'value')}. "
            f"Give 1 to {MOST_COLUMNS} numbers and then a class, as in: 1.5 2 red"
        )
    if count != width:
        raise InputError(
            f"Line {line} has {len(cells)} values, but the first has {width + 1}. "
            "Give every point the same columns, and a class."
        )
    if len(cells[-1]) > LONGEST_LABEL:
        raise InputError(f"The class on line {line} is too long. Use at most {LONGEST_LABEL} characters.")
    return [_number(cell, line) for cell in cells[:-1]]


def _number(cell: str, line: int) -> float:
    try:
        value = float(cell.replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        raise InputError(
            f"Line {line} has {cell[:20]!r} where a number belongs. Put the class last, and use no heading."
        ) from None
    if value and not _SMALLEST <= abs(value) <= _LARGEST:
        raise InputError(
            f"Line {line} has {cell[:20]}. Use 0, or numbers from {_SMALLEST:g} to {_LARGEST:g} in size."
        )
    return value
