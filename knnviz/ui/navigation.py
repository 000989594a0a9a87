"""The pages, and what they all share."""

from functools import partial
from importlib import import_module

import streamlit as st

from knnviz.ui import link, sidebar
from knnviz.ui.guard import guarded
from knnviz.ui.widgets import progress, words

# Each page's module in `views`, and its title.
_PAGES = {
    "explore": "Explore",
    "data": "Data",
    "choose_k": "Choose k",
    "inspect": "Inspect",
    "learn": "Learn",
}


def run() -> None:
    progress.reserve_place()
    with guarded():
        link.read_once()
    pages = st.session_state.pages = {
        name: st.Page(
            partial(show, name), title=title, url_path=name.replace("_", "-"), default=name == "explore"
        )
        for name, title in _PAGES.items()
    }
    with guarded():
        st.navigation(list(pages.values()), position="top").run()


def show(name: str) -> None:
    st.session_state.page = name
    if name != "learn":  # The lessons bring their own data.
        with st.sidebar:
            sidebar.render()
        link.write()
    words.show_messages()
    import_module(f"knnviz.ui.pages.{name}").render()
