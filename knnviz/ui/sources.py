"""The visitor's data: built in, generated, or their own."""

import json
from collections.abc import Callable
from typing import Any

import streamlit as st

from knnviz.data.builtin import BUILT_IN, load_built_in
from knnviz.data.dataset import Dataset
from knnviz.data.generators import GENERATORS, generate
from knnviz.data.loading import ReadOptions, interpret, reading_of
from knnviz.errors import OUT_OF_MEMORY, InputError
from knnviz.ui import sketching, state, tables
from knnviz.ui.cache import remember
from knnviz.ui.choices import MOST_GENERATED_CELLS, OWN_TABLE, Choices
from knnviz.ui.tables import OwnTable
from knnviz.ui.widgets import words


def own_table() -> OwnTable | None:
    return st.session_state.get("own_table", tables.at_start)


def shown_table() -> OwnTable | None:
    """The visitor's own table, if that is the data in use."""
    return own_table() if state.choices().data == OWN_TABLE else None


def edits() -> dict[str, Any]:
    """What was changed on the Data page, as keywords of `load`."""
    return table.edits if (table := shown_table()) else st.session_state.get("edits", {})


def dataset() -> Dataset:
    own = shown_table() or sketching.shown()
    return own.dataset if own else _public(state.choices(), edits())


def generator_keywords(choices: Choices) -> dict[str, Any]:
    keywords = {"n": choices.n, "noise": choices.noise, "random_state": choices.seed}
    if not GENERATORS[choices.data].fixed_dimensions:
        keywords["dimensions"] = choices.dimensions
    return keywords | ({"labelled": choices.labelled} if choices.data == "uniform" else {})


def _public(choices: Choices, changes: dict[str, Any]) -> Dataset:
    keywords = {} if choices.data in BUILT_IN else generator_keywords(choices)
    if (cells := choices.n * keywords.get("dimensions", 1)) > MOST_GENERATED_CELLS:
        raise InputError(
            f"That is {cells:,} numbers, over the limit of {MOST_GENERATED_CELLS:,}. "
            "Ask for fewer points or dimensions."
        )

    def make() -> Dataset:
        made = generate(choices.data, **keywords) if keywords else load_built_in(choices.data)
        return interpret(reading_of(made), **changes) if changes else made

    return remember("dataset", json.dumps([choices.data, keywords, changes]), make)


def open_bytes(raw: bytes, name: str, options: ReadOptions | None = None) -> None:
    """Make a file the data in use. If it cannot be read, say why and keep what was there."""

    def change() -> None:
        st.session_state.unread = raw, name, options or ReadOptions()
        with st.spinner("Reading the table"):
            st.session_state.own_table = tables.open_table(raw, name, options)
        state.switch_data(OWN_TABLE)

    _attempt(change, f"{name} was not opened.")


def reopen(raw: bytes, name: str, options: ReadOptions) -> None:
    """Read a file again with other options. Edits and settings are kept if the columns are still the same."""
    before, choices = shown_table(), state.choices()
    open_bytes(raw, name, options)
    after = shown_table()
    if before is None or after is None or after is before or before.raw is not raw:
        return
    if list(after.dataset.table) == list(before.dataset.table):
        state.update(**vars(choices) | {"row": None})
        edit(before.edits)
    elif before.edits:
        words.tell("The columns are different now, so their roles and kinds have been guessed afresh.")


def unread_file() -> tuple[bytes, str, ReadOptions] | None:
    """The last file that failed to open, kept so that it can be tried with other options."""
    return st.session_state.get("unread")


def edit(changes: dict[str, Any]) -> None:
    """Replace the edits, unless they cannot be applied."""

    def change() -> None:
        if table := shown_table():
            st.session_state.own_table = table.edited(changes)
        elif sketching.shown():
            raise InputError("A sketch's columns are fixed. Download it and open the file to change them.")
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
        words.tell(f"{outcome} {OUT_OF_MEMORY}", failed=True)
