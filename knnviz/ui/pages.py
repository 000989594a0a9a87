"""The pages, and what they all share."""

import gc
import logging
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path

import numpy as np
import streamlit as st

from knnviz.engine.estimators import KNNClassifier
from knnviz.errors import InputError
from knnviz.ui import link, sidebar, waiting, words

_STYLE = Path(__file__).with_name("style.css")
# Each page's module in `views`, and its title.
_PAGES = {
    "explore": "Explore",
    "data": "Data",
    "choose_k": "Choose k",
    "inspect": "Inspect",
    "learn": "Learn",
}


def run() -> None:
    st.html(_STYLE)
    waiting.reserve_place()
    _guarded(link.read_once)
    pages = st.session_state.pages = {
        name: st.Page(
            partial(show, name), title=title, url_path=name.replace("_", "-"), default=name == "explore"
        )
        for name, title in _PAGES.items()
    }
    _guarded(st.navigation(list(pages.values()), position="top").run)


def warm_up() -> None:
    """Load or compile the kernels before the first visitor needs them."""
    for width in (2, 20):
        points = np.eye(width)
        KNNClassifier(1).fit(points, range(width)).predict(points)
    gc.freeze()  # Spares every later collection the libraries' objects.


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
