"""Scene links: the choices, in the page's address."""

import json
import math
from collections.abc import Mapping
from typing import Any

import streamlit as st

from knnviz.analysis.validation.scores import SCORINGS
from knnviz.data.generators import GENERATORS
from knnviz.errors import InputError
from knnviz.ui import sources, state
from knnviz.ui.choices import OPTIONS, OWN_TABLE, PRIVATE, RANGES, Choices
from knnviz.ui.widgets import words

FORMAT = "1"

# These keys and their meanings are a promise to everyone who has kept a link: see docs/links.md.
_OF_A_GENERATOR = ("n", "dimensions", "noise", "labelled", "seed")
_ALWAYS = ("data", "metric", "weights", "scaling", "columns", "k")
_IF_SET = (
    *("p", "drop_outliers", "x", "y", "pca", "row", "query", "links"),
    *("scheme", "folds", "by", "holdout", "test", "split_seed", "scoring", "max_k", "inverse"),
)
KEYS = _ALWAYS + _OF_A_GENERATOR + _IF_SET
_BY_COLUMN = ("roles", "kinds", "missing")
_EDITS = {"target", "task", *_BY_COLUMN}


def encode(choices: Choices, edits: Mapping[str, Any]) -> dict[str, str]:
    if choices.data in PRIVATE:  # Even its column names stay out of the browser's history.
        return {}
    start = Choices(**state.starting_choices(choices.data))
    names = [*_ALWAYS, *(_OF_A_GENERATOR if choices.data in GENERATORS else ())]
    names += [name for name in _IF_SET if getattr(choices, name) != getattr(start, name)]
    values = {name: _text(getattr(choices, name)) for name in names}
    return {"v": FORMAT} | values | ({"edits": json.dumps(edits)} if edits else {})


def _text(value: Any) -> str:
    if isinstance(value, tuple):
        return ",".join(map(repr, value))
    return str(int(value) if isinstance(value, bool) else value)


def decode(parameters: Mapping[str, str]) -> tuple[Choices, dict[str, Any], list[str]]:
    """The choices and edits in a link, and a note for each value that could not be used."""
    values, notes = {}, []
    if parameters.get("v", FORMAT) != FORMAT:
        notes.append("This link is from a newer knnviz, so parts of it may be read differently.")
    for name in (*KEYS, "edits"):
        if name in parameters:
            try:
                values[name] = _parse(name, parameters[name])
            except (ValueError, RecursionError):
                notes.append(
                    f"The link's {name}={parameters[name][:40]} cannot be used, so the default applies."
                )
    edits = values.pop("edits", {})
    return Choices(**state.starting_choices(values.get("data", Choices.data)) | values), edits, notes


def _parse(name: str, text: str) -> Any:
    value: Any = text
    if name in OPTIONS:
        valid = text in OPTIONS[name]
    elif name in RANGES:
        low, high = RANGES[name]
        value = type(low)(text)
        valid = low <= value <= high
    elif name == "query":
        value = tuple(map(float, text.split(",")))
        valid = len(value) == 2 and all(map(math.isfinite, value))
    elif name == "edits":
        value = json.loads(text)
        valid = isinstance(value, dict) and value.keys() <= _EDITS
        valid = valid and all(isinstance(value.get(name, {}), dict) for name in _BY_COLUMN)
    elif isinstance(getattr(Choices, name), bool):
        value, valid = text == "1", text in ("0", "1")
    else:
        valid = True
    if not valid:
        raise ValueError(text)
    return value


def read_once() -> None:
    """Start a new visit from its link, or else from the table named on the command line."""
    if "choices" in st.session_state:
        return
    choices, edits, notes = decode(st.query_params)
    state.start_from(choices)
    if sources.own_table() and "data" not in st.query_params:
        state.switch_data(OWN_TABLE)
    elif edits:
        sources.edit(edits)
    for note in notes + _drop_what_is_missing():
        words.tell(note)


def write() -> None:
    others = {name: value for name, value in st.query_params.items() if name not in (*KEYS, "v", "edits")}
    wanted = encode(state.choices(), sources.edits()) | others
    if wanted != st.query_params.to_dict():
        st.query_params.from_dict(wanted)


def _drop_what_is_missing() -> list[str]:
    """Reset choices that the data cannot meet, with a note for each."""
    try:
        data, notes = sources.dataset(), []
    except InputError as error:
        state.update(n=Choices.n, dimensions=Choices.dimensions)
        data, notes = (
            sources.dataset(),
            [f"The link's data cannot be drawn, so the default size applies. {error}"],
        )
    choices = state.choices()
    allowed: dict[str, Any] = {"x": data.measures, "y": data.measures, "row": range(len(data.table))}
    allowed["by"] = [name for name in data.table if name != data.target]
    allowed["scoring"] = SCORINGS.get(data.task, ())
    for name, values in allowed.items():
        if (value := getattr(choices, name)) is not None and value not in values:
            notes.append(
                f"The link's {name}={str(value)[:40]} does not suit this data, so the default applies."
            )
            state.update(**{name: None})
    return notes
