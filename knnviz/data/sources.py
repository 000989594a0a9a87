"""Where a table comes from. A source is a small immutable record; reading it is a separate step."""

from dataclasses import dataclass, field
from typing import Any, TypeAlias

import pandas as pd

from knnviz.data.dataset import Dataset, from_parts
from knnviz.data.generators import GENERATORS, generate
from knnviz.data.io.formats import read, reading_of
from knnviz.data.io.options import ReadOptions
from knnviz.data.io.records import Reading
from knnviz.data.sketch import Sketch
from knnviz.errors import InputError

MOST_GENERATED_CELLS = 10_000_000
# The name that pasted cells go by. There is no such file.
PASTED = "pasted.txt"


@dataclass(frozen=True)
class BuiltIn:
    name: str


@dataclass(frozen=True)
class Generated:
    name: str
    n: int = 200
    dimensions: int = 2
    noise: float = 0.1
    labelled: bool = True
    seed: int = 42

    @property
    def keywords(self) -> dict[str, Any]:
        """The arguments of `generate` that this kind of data takes."""
        keywords = {"n": self.n, "noise": self.noise, "random_state": self.seed}
        if not GENERATORS[self.name].fixed_dimensions:
            keywords["dimensions"] = self.dimensions
        if self.name == "uniform":
            keywords["labelled"] = self.labelled
        return keywords


@dataclass(frozen=True, eq=False)
class File:
    """A file as it came. Files compare by identity, so that no comparison reads their bytes."""

    name: str
    content: bytes = field(repr=False)


@dataclass(frozen=True)
class TableFile:
    file: File
    options: ReadOptions = field(
        default_factory=ReadOptions
    )  # as asked for; a Reading has those that were used

    @property
    def name(self) -> str:
        return self.file.name


Source: TypeAlias = BuiltIn | Generated | TableFile | Sketch
# A source before any change. A file's roles are still to be guessed; the other sources know theirs.
Table: TypeAlias = Reading | Dataset


def read_source(source: Source) -> Table:
    if isinstance(source, BuiltIn):
        return load_built_in(source.name)
    if isinstance(source, Sketch):
        return source.dataset
    if isinstance(source, TableFile):
        return read(source.file.content, source.name, source.options)
    cells = source.n * source.keywords.get("dimensions", 1)
    if cells > MOST_GENERATED_CELLS:
        raise InputError(
            f"That is {cells:,} numbers, over the limit of {MOST_GENERATED_CELLS:,}. "
            "Ask for fewer points or dimensions."
        )
    return generate(source.name, **source.keywords)


def as_reading(table: Table) -> Reading:
    return table if isinstance(table, Reading) else reading_of(table)


# Each set's name, and the name of its target.
BUILT_IN = {
    "iris": "species",
    "wine": "cultivar",
    "breast_cancer": "diagnosis",
    "digits": "digit",
    "diabetes": "progression",
}


def load_built_in(name: str) -> Dataset:
    from sklearn import datasets  # Slow to import, and reading a file does not need it.

    target = BUILT_IN[name]
    if name == "diabetes":
        bunch = datasets.load_diabetes(as_frame=True, scaled=False)
        return from_parts(name, bunch.data, bunch.target.rename(target), "regression")
    bunch = getattr(datasets, f"load_{name}")(as_frame=True)
    labels = pd.Series(bunch.target_names[bunch.target], name=target)
    return from_parts(name, bunch.data, labels, "classification")
