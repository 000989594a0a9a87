"""Whose work is whose. A cookie, never the address, leads a browser back to its workspaces, which stay in memory."""

import os
import secrets
import threading
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from cachetools import TTLCache
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

if TYPE_CHECKING:
    from knnviz.workspace.session import OpenWorkspaces, Session

COOKIE = "knnviz_visitor"
KEEP_SECONDS = 60 * float(os.environ.get("KNNVIZ_KEEP_MINUTES", 60))
_SECRET_BYTES = 32
_MOST_KEPT_BYTES = 2 * 2**30

# Each window that Streamlit still knows, by the unguessable token that only its page is sent.
SESSIONS: "WeakValueDictionary[str, Session]" = WeakValueDictionary()
_by_cookie: "WeakValueDictionary[str, OpenWorkspaces]" = WeakValueDictionary()
# Keeps workspaces alive for a while after their last window has gone.
_kept: "TTLCache[str, OpenWorkspaces]" = TTLCache(
    _MOST_KEPT_BYTES, KEEP_SECONDS, getsizeof=lambda work: work.nbytes
)
_lock = threading.Lock()


def workspaces_of(cookies: Mapping[str, str], new: "Callable[[], OpenWorkspaces]") -> "OpenWorkspaces":
    """Without a cookie, as inside another site's frame, work lasts only as long as its window's session."""
    cookie = cookies.get(COOKIE, "")
    if not _is_ours(cookie):
        return new()
    with _lock:
        return _by_cookie.setdefault(cookie, new())


def renew() -> bool:
    """Restart the clock of everyone with a window. Returns whether anyone else's work has expired."""
    present = [reference() for reference in SESSIONS.valuerefs()]
    in_use = {session.workspaces for session in present if session}
    with _lock:
        for cookie, workspaces in list(_by_cookie.items()):
            if workspaces in in_use and workspaces.nbytes <= _kept.maxsize:
                _kept[cookie] = workspaces
        return bool(_kept.expire())


def _is_ours(cookie: str) -> bool:
    return len(cookie) == 2 * _SECRET_BYTES


class GiveCookie:
    """Middleware that gives a browser its cookie along with its first page."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope) if scope["type"] == "http" else None
        wants_page = request is not None and "text/html" in request.headers.get("accept", "")
        if request is None or not wants_page or _is_ours(request.cookies.get(COOKIE, "")):
            return await self.app(scope, receive, send)
        secure = "; Secure" if scope["scheme"] == "https" else ""
        cookie = f"{COOKIE}={secrets.token_hex(_SECRET_BYTES)}; Path=/; HttpOnly; SameSite=Lax{secure}"

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.append("Set-Cookie", cookie)
                headers["Cache-Control"] = "no-store"  # So that no proxy hands it to someone else.
            await send(message)

        return await self.app(scope, receive, send_with_cookie)
