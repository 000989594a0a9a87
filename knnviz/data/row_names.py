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
        numbers = numbers.tolist() if isinstance(numbers, np.ndarray | pd.Index) else list(numbers)
        if self.identifiers is None:
            return [f"Row {number}" for number in numbers]
        positions = self.identifiers.index.get_indexer(numbers)
        identifiers, prefix = self.identifiers.array.take(positions), self.prefix
        texts = map(exact_text, np.asarray(identifiers, object).tolist())
        names = [prefix + text if text.isdecimal() else text for text in texts]
        for i in np.flatnonzero(self._is_shared[positions]):
            names[i] += f" (row {numbers[i]})"
        for i in np.flatnonzero((positions < 0) | pd.isna(identifiers)):
            names[i] = f"Row {numbers[i]}"
        return names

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
