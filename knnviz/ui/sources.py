"""The visitor's data: built in, generated, or their own."""

import json
from collections.abc import Callable
from typing import Any

import streamlit as st

from knnviz.data.builtin import BUILT_IN, load_built_in
from knnviz.data.dataset import Dataset
from knnviz.data.generators import GENERATORS, generate
from knnviz.data.loading import ReadOptions, interpret, reading_of
from knnviz.errors import InputError
from knnviz.ui import state, tables, words
from knnviz.ui.cache import remember
from knnviz.ui.choices import MOST_GENERATED_CELLS, OWN_TABLE, Choices
from knnviz.ui.tables import OwnTable


def own_table() -> OwnTable | None:
    return st.session_state.get("own_table", tables.at_start)


def shown_table() -> OwnTable | None:
    """The visitor's own table, if that is the data in use."""
    return own_table() if state.choices().data == OWN_TABLE else None


def edits() -> dict[str, Any]:
    """What was changed on the Data page, as keywords of `load`."""
    return table.edits if (table := shown_table()) else st.session_state.get("edits", {})


def dataset() -> Dataset:
    return table.dataset if (table := shown_table()) else _public(state.choices(), edits())


def generator_keywords(choices: Choices) -> dict[str, Any]:
    keywords = {"n": choices.n, "noise": choices.noise, "random_state": choices.seed}
    if not GENERATORS[choices.data].fixed_dimensions:
        keywords["dimensions"] = choices.dimensions
    return keywords | ({"labelled": choices.labelled} if choices.data == "uniform" else {})


def _public(choices: Choices, changes: dict[str, Any]) -> Dataset:
    keywords = {} if choices.data in BUILT_IN else generator_keywords(choices)
    if (cells := choices.n * keywords.get("dimensions", 1)) > MOST_GENERATED_CELLS:
        raise InputError(
            f"That is {cells:,} numbers, over the limit of {MOST_GENERATED_CELLS:,}. Ask for fewer points or dimensions."
        )

    def make() -> Dataset:
        made = generate(choices.data, **keywords) if keywords else load_built_in(choices.data)
        return interpret(reading_of(made), **changes) if changes else made

    return remember("dataset", json.dumps([choices.data, keywords, changes]), make)


def open_bytes(raw: bytes, name: str, options: ReadOptions | None = None) -> None:
    """Make a file the data in use. If it cannot be read, say why and keep what was there."""

    def change() -> None:
        with st.spinner("Reading the table"):
            st.session_state.own_table = tables.open_table(raw, name, options)
        state.switch_data(OWN_TABLE)

    _attempt(change, f"{name} was not opened.")


def edit(changes: dict[str, Any]) -> None:
    """Replace the edits, unless they cannot be applied."""

    def change() -> None:
        if table := shown_table():
            st.session_state.own_table = table.edited(changes)
        else:
            _public(state.choices(), changes)
            st.session_state.edits = changes

    _attempt(change, "That change was not made.")


def _attempt(change: Callable[[], None], outcome: str) -> None:
    try:
        change()
    except InputError as error:
        words.tell(f"{outcome} {error}", failed=True)
    except MemoryError:
        words.tell(f"{outcome} The machine ran out of memory. Keep fewer rows or columns.", failed=True)


def drop_what_is_missing() -> list[str]:
    """Reset choices that the data cannot meet, with a note for each."""
    try:
        data, notes = dataset(), []
    except InputError as error:
        state.update(n=Choices.n, dimensions=Choices.dimensions)
        data, notes = dataset(), [f"The link's data cannot be drawn, so the default size applies. {error}"]
    choices = state.choices()
    allowed = {"x": data.measures, "y": data.measures, "by": list(data.table), "row": range(len(data.table))}
    for name, values in allowed.items():
        if (value := getattr(choices, name)) is not None and value not in values:
            notes.append(f"The link's {name}={str(value)[:40]} is not in this data, so the default applies.")
            state.update(**{name: None})
    return notes
