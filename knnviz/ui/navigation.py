"""The pages, and what they all share."""

from functools import partial
from importlib import import_module

import streamlit as st

from knnviz.ui import sidebar, state
from knnviz.ui.guard import guarded
from knnviz.ui.widgets import progress, reading, target, words
from knnviz.ui.widgets.component import rerun_on_request

# Each page's module in `pages`, and its title.
_PAGES = {
    "explore": "Explore",
    "data": "Data",
    "choose_k": "Choose k",
    "predict": "Predict",
    "inspect": "Inspect",
    "learn": "Learn",
}


def run() -> None:
    progress.reserve_place()
    with guarded():
        st.navigation([page(name) for name in _PAGES], position="top").run()


def page(name: str) -> st.Page:
    return st.Page(
        partial(show, name), title=_PAGES[name], url_path=name.replace("_", "-"), default=name == "explore"
    )


def show(name: str) -> None:
    st.session_state.page = name
    has_data = name != "learn"  # The lessons bring their own.
    state.begin(has_data=has_data)
    state.note_what_is_drawn()
    if has_data:
        with st.sidebar:
            sidebar.render()
    with st.container(key="address"):
        _address(has_data)
    # Always one element, so that a message coming or going does not rebuild what stands below it.
    with st.container(key="messages", gap="xsmall"):
        for text, failed in state.take_messages():
            (words.error if failed else words.note)(text)
        session = state.session()
        if has_data and (refusal := session.workspaces.refusal):
            reading.refusal_box(
                "refusal", refusal, "was not opened", state.open_file, session.dismiss_refusal
            )
        if has_data and not session.is_lost:
            target.question(state.scene())
    module = "reopen" if has_data and session.is_lost else name
    import_module(f"knnviz.ui.pages.{module}").render()


@st.fragment
@guarded()
def _address(has_data: bool) -> None:
    """An edit on the map reruns only this."""
    rerun_on_request("address")
    state.write_address(has_data=has_data)
