"""The pages, and what they all share."""

import logging
from collections.abc import Callable
from functools import partial
from importlib import import_module

import streamlit as st

from knnviz.errors import InputError
from knnviz.ui import link, sidebar, waiting, words

# Each page's module in `views`, and its title.
_PAGES = {
    "explore": "Explore",
    "data": "Data",
    "choose_k": "Choose k",
    "inspect": "Inspect",
    "learn": "Learn",
}


def run() -> None:
    waiting.reserve_place()
    _guarded(link.read_once)
    pages = st.session_state.pages = {
        name: st.Page(
            partial(show, name), title=title, url_path=name.replace("_", "-"), default=name == "explore"
        )
        for name, title in _PAGES.items()
    }
    _guarded(st.navigation(list(pages.values()), position="top").run)


def show(name: str) -> None:
    st.session_state.page = name
    if name != "learn":  # The lessons bring their own data.
        with st.sidebar:
            sidebar.render()
        link.write()
    words.show_messages()
    import_module(f"knnviz.ui.views.{name}").render()


def _guarded(render: Callable[[], None]) -> None:
    try:
        render()
    except InputError as error:
        words.error(str(error))
    except MemoryError:
        words.error("The machine ran out of memory. Use fewer rows or columns, or a smaller k.")
    except Exception:
        logging.getLogger("knnviz").exception("A page failed")
        words.error(
            "knnviz hit a fault of its own. Change a setting or reload; the terminal has the details."
        )
