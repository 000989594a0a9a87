"""The way in for data."""

from knnviz.data.builtin import BUILT_IN, load_built_in
from knnviz.data.dataset import Dataset
from knnviz.errors import require_choice


def load(source: str) -> Dataset:
    """Load a built-in data set by name."""
    require_choice("source", source, tuple(BUILT_IN))
    return load_built_in(source)
