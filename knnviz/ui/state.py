"""The only application state that Streamlit holds: this window's session, and the messages that wait for it."""

import weakref
from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from typing import Any

import streamlit as st

from knnviz.data.changes import Change
from knnviz.data.sources import File, Generated, TableFile
from knnviz.errors import OUT_OF_MEMORY, InputError
from knnviz.ui.server import visitors
from knnviz.ui.widgets.progress import waiting
from knnviz.workspace.cache import Key, Value
from knnviz.workspace.record import Workspace
from knnviz.workspace.scene import Scene
from knnviz.workspace.serialization import LINK_KEYS
from knnviz.workspace.session import START, WORK, Edit, OpenWorkspaces, Session
from knnviz.workspace.settings import Settings

# Holds the file named on the command line, which every visitor starts with.
at_start: Session | None = None


def begin(*, has_data: bool = True) -> None:
    """Start a new window from its address. A page without data of its own goes on with what was last open."""
    if "session" in st.session_state:
        return
    new = Session(visitors.workspaces_of(st.context.cookies, OpenWorkspaces))
    if at_start is not None:
        new.workspaces.by_key.setdefault(START, at_start.workspace)
        new.cache.latest = {f"at start {slot}": result for slot, result in at_start.cache.latest.items()}
    address, notes = st.query_params.to_dict(), []
    if has_data or WORK in address or new.workspaces.last_key is None:
        notes = new.arrive(address)
    else:
        new.switch_to(new.workspaces.last_key)
    visitors.SESSIONS[new.token] = st.session_state.session = new
    if has_data and not (notes or new.is_lost):
        st.session_state.arrival = address, new.address(), weakref.ref(new.workspace)
    for note in notes:
        tell(note)


def write_address(*, has_data: bool = True) -> None:
    """Keep the address such that a reload, or a link if the data is public, brings the window back."""
    now, ours = st.query_params.to_dict(), session().address()
    came_with, meant, first = st.session_state.get("arrival", (None, None, None))
    if (now, ours) == (came_with, meant) and (WORK not in ours or first() is workspace()):
        return  # It means the same, and writing it out would leave an entry in the history.
    if not has_data and WORK not in ours:
        ours = {}
    wanted = ours | {name: value for name, value in now.items() if name not in (*LINK_KEYS, "v", WORK)}
    if wanted != now:
        st.query_params.from_dict(wanted)


def session() -> Session:
    return st.session_state.session


def workspace() -> Workspace:
    return session().workspace


def settings() -> Settings:
    return workspace().settings


def scene() -> Scene:
    return session().scene(waiting)


def remember(name: str, key: Any, compute: Callable[[], Value]) -> Value:
    """For results that need no workspace, such as the lessons'. `compute` must depend on `key` alone."""
    return session().cache.get(name, Key(name, key), compute)


def edit(edit: Edit) -> None:
    attempt(lambda: session().edit(edit))


def update(**values: Any) -> None:
    edit(lambda workspace: workspace.with_settings(**values))


def note_what_is_drawn() -> None:
    st.session_state.drawn_from = None if session().is_lost else _reading_id()


def _reading_id() -> int | None:
    source = workspace().source
    return hash(source) if isinstance(source, TableFile | Generated) else None


def make(*changes: Change) -> None:
    """Unless another window has since read the file another way, in which the same numbers name other rows."""
    if not session().is_lost and st.session_state.get("drawn_from") != _reading_id():
        return tell(
            "That change was not made, because the table has since been read again. Here it is.", failed=True
        )
    edit(lambda workspace: reduce(Workspace.with_change, changes, workspace))


def open_file(file: File | TableFile) -> None:
    def read() -> None:
        with suppress(
            InputError
        ):  # The session keeps the refusal, and the page shows it until it is dismissed.
            session().open_file(file)

    with st.spinner("Reading the table"):
        attempt(read, f"{file.name} was not opened.")


def replace_source(source: TableFile | Generated) -> None:
    attempt(lambda: session().replace_source(source))


def attempt(action: Callable[[], list[str] | None], outcome: str = "That change was not made.") -> None:
    """Do something to the session, and tell of the notes that it returns, or of why it failed."""
    try:
        for note in action() or ():
            tell(note)
    except InputError as error:
        tell(f"{outcome} {error}", failed=True)
    except MemoryError:
        tell(f"{outcome} {OUT_OF_MEMORY}", failed=True)


def tell(text: str, *, failed: bool = False) -> None:
    """Keep a message, from a callback for example, for the top of the page."""
    st.session_state.setdefault("messages", []).append((text, failed))


def take_messages() -> list[tuple[str, bool]]:
    st.session_state.shown_messages = st.session_state.pop("messages", [])
    return st.session_state.shown_messages


def repeat_messages() -> None:
    """Before a run that the person did not ask for, which must not take a message from under their eyes."""
    st.session_state.messages = st.session_state.get("messages") or st.session_state.get("shown_messages", [])
