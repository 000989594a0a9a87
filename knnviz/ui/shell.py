"""What app.py hands to Streamlit. Light to import, so that the server listens while the engine loads."""

import asyncio
import sys
import threading
import warnings
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from knnviz.ui.server import privacy, visitors, warmup
from knnviz.ui.server.routes import routes
from knnviz.ui.widgets.component import rerun_on_request

__all__ = ["lifespan", "main", "middleware", "routes"]

_STYLE = Path(__file__).with_name("style.css")
_ICON = Path(__file__).with_name("icon.svg").read_text(encoding="utf-8")

_STARTING = "Starting the engine. The very first start also compiles it, which takes a few seconds."


middleware = [Middleware(visitors.GiveCookie)]


def main() -> None:
    st.set_page_config(page_title="knnviz", page_icon=_ICON, layout="wide", initial_sidebar_state=290)
    st.html(_STYLE)
    with st.container(key="preload"):
        rerun_on_request("page")
    with st.container(key="starting"), st.spinner(_STARTING):
        warmup.ready.wait()
    from knnviz.ui import navigation

    navigation.run()


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    # NumPy lets go of the interpreter at nearly every call, and each time waits this long behind a busy visitor.
    sys.setswitchinterval(0.001)
    # The models that KNN is compared with are untuned on purpose, and their advice is not for this terminal.
    warnings.filterwarnings("ignore", module=r"sklearn\.(linear_model|ensemble)")
    warmup.begin()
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
