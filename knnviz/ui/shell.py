"""What app.py hands to Streamlit. Light to import, so that the server listens while the engine loads."""

import asyncio
import gc
import sys
import threading
import time
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from pathlib import Path

import streamlit as st

import knnviz
from knnviz.ui import privacy
from knnviz.ui.map.mounting import mount
from knnviz.ui.map.routes import routes

__all__ = ["lifespan", "main", "routes"]

_STYLE = Path(__file__).with_name("style.css")
_ICON = Path(__file__).with_name("icon.svg").read_text(encoding="utf-8")

# Pages wait for this, also because two threads importing a package at once can each see it half made.
_ready = threading.Event()
_STARTING = "Starting the engine. The very first start also compiles it, which takes a few seconds."


def main() -> None:
    st.set_page_config(page_title="knnviz", page_icon=_ICON, layout="wide", initial_sidebar_state=290)
    st.html(_STYLE)
    with st.container(key="preload"):
        mount("scripts", {})
    with st.container(key="starting"), st.spinner(_STARTING):
        _ready.wait()
    from knnviz.ui import pages

    pages.run()


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    # NumPy lets go of the interpreter at nearly every call, and each time waits this long behind a busy visitor.
    sys.setswitchinterval(0.001)
    threading.Thread(target=_warm_up, daemon=True).start()
    address, port, base = (st.get_option(f"server.{name}") for name in ("address", "port", "baseUrlPath"))
    host = (
        "localhost" if address in (None, "0.0.0.0", "::") else f"[{address}]" if ":" in address else address
    )
    url = f"http://{host}:{port}/{base.strip('/')}"
    print(f"knnviz is at {url}  (Ctrl+C stops it)", flush=True)
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    privacy.keep_uploads_in_memory()
    forgetting = asyncio.create_task(privacy.forget_departed_visitors())
    yield
    forgetting.cancel()


def _warm_up() -> None:
    """Load or compile the kernels before a visitor needs them: the tree's for the first page, then the rest."""
    gc.disable()  # Loading makes little garbage, and very many objects to look through.
    try:
        import_module("knnviz.ui.pages")
        _search(width=2)
    finally:
        gc.enable()
        _ready.set()
    time.sleep(3)
    _search(width=100)


def _search(width: int) -> None:
    rows = [[row] * width for row in range(2)]
    knnviz.KNNClassifier(1).fit(rows, [0, 1]).predict(rows)
