"""What a row is called, on every page and in every sentence."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from knnviz.data.io.names import says_identifier
from knnviz.text import exact_text


@dataclass(frozen=True, eq=False)
class RowNames:
    """A row goes by its identifier, as in `Mazda RX4` or `PassengerId 5`, and without one by its number: `Row 4`."""

    identifiers: pd.Series | None = None  # indexed by the rows' numbers

    def of(self, numbers: Iterable[Any]) -> list[str]:
        numbers = list(numbers)
        if self.identifiers is None:
            return [f"Row {number}" for number in numbers]
        positions = self.identifiers.index.get_indexer(numbers)
        identifiers = np.array(self.identifiers.array.take(positions), object)
        identifiers[positions < 0] = None
        return list(map(self._name, numbers, identifiers, self._is_shared[positions]))

    def one(self, number: Any) -> str:
        return self.of([number])[0]

    def in_sentence(self, number: Any) -> str:
        """The same, where it does not start a sentence."""
        name = self.one(number)
        return f"row {number}" if name == f"Row {number}" else name

    @cached_property
    def prefix(self) -> str:
        """What stands before an identifier that is a bare number, so that it is not taken for a row's number."""
        name = "" if self.identifiers is None else str(self.identifiers.name)
        return f"{name} " if says_identifier(name) and len(name) <= 16 else "ID "

    @cached_property
    def _is_shared(self) -> np.ndarray:
        assert self.identifiers is not None
        return self.identifiers.duplicated(keep=False).to_numpy()

    def _name(self, number: Any, identifier: Any, is_shared: bool) -> str:
        if pd.isna(identifier):
            return f"Row {number}"
        text = exact_text(identifier)
        name = self.prefix + text if text.isdecimal() else text
        return f"{name} (row {number})" if is_shared else name
