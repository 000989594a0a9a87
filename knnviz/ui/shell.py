"""What app.py hands to Streamlit. Light to import, so that the server listens while the engine loads."""

import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st

from knnviz.ui.map.routes import routes

__all__ = ["lifespan", "main", "routes"]

_ICON = Path(__file__).with_name("icon.svg").read_text(encoding="utf-8")

# Two threads importing the same packages at once can each see them half made.
_importing = threading.Lock()


def main() -> None:
    st.set_page_config(page_title="knnviz", page_icon=_ICON, layout="wide", initial_sidebar_state=290)
    with _importing:
        from knnviz.ui import pages
    pages.run()


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    threading.Thread(target=_warm_up, daemon=True).start()
    address, port, base = (st.get_option(f"server.{name}") for name in ("address", "port", "baseUrlPath"))
    host = (
        "localhost" if address in (None, "0.0.0.0", "::") else f"[{address}]" if ":" in address else address
    )
    url = f"http://{host}:{port}/{base.strip('/')}"
    print(f"knnviz is at {url}  (Ctrl+C stops it)", flush=True)
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    yield


def _warm_up() -> None:
    with _importing:
        from knnviz.ui import pages
    pages.warm_up()
