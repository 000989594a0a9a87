"""Whatever goes wrong in a page, a tab or a fragment becomes a sentence there."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from knnviz.errors import FAULT, OUT_OF_MEMORY, InputError
from knnviz.ui import state
from knnviz.ui.widgets import words
from knnviz.workspace.scene import LongWork


@contextmanager
def guarded() -> Iterator[None]:
    try:
        yield
    except LongWork as work:
        words.note(str(work))
        help = "Also scores every row instead of a sample."
        st.button("Run it in full", on_click=state.update, kwargs={"every_row": True}, help=help)
    except InputError as error:
        words.error(str(error))
    except MemoryError:
        words.error(OUT_OF_MEMORY)
    except Exception:
        logging.getLogger("knnviz").exception("A page failed")
        words.error(FAULT)
