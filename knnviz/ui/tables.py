"""A table with the edits made to its reading. Building one either succeeds whole or raises."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from knnviz.data.dataset import Dataset
from knnviz.data.loading import Reading, ReadOptions, file_bytes, interpret, read


@dataclass(frozen=True, eq=False)
class OwnTable:
    raw: bytes
    options: ReadOptions  # as asked for; the reading has those that were used
    reading: Reading
    dataset: Dataset
    edits: dict[str, Any] = field(default_factory=dict)  # keywords of `load`

    def edited(self, edits: dict[str, Any]) -> "OwnTable":
        return replace(self, dataset=interpret(self.reading, **edits), edits=edits)


def open_table(raw: bytes, name: str, options: ReadOptions | None = None) -> OwnTable:
    options = options or ReadOptions()
    reading = read(raw, name, options)
    return OwnTable(raw, options, reading, interpret(reading))


# The table named on the command line, which every visitor starts with.
at_start: OwnTable | None = None


def open_at_start(path: str, target: str | None) -> None:
    global at_start
    table = open_table(file_bytes(Path(path)), Path(path).name)
    at_start = table if target is None else table.edited({"target": target})
