"""The scripts' own HTTP routes. A question over HTTP skips Streamlit's rerun, which alone outlasts a frame."""

import asyncio
import logging
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from knnviz.errors import FAULT, OUT_OF_MEMORY, InputError
from knnviz.map import PLOTLY_JS, SCRIPTS
from knnviz.ui.server.visitors import SESSIONS

if TYPE_CHECKING:
    from knnviz.map.model import EmptyMapModel, MapModel
    from knnviz.workspace.background import Job


# Only the page that was sent a map's unguessable token can ask about it, and only while a session holds it.
MAPS: "WeakValueDictionary[str, MapModel | EmptyMapModel]" = WeakValueDictionary()
JOBS: "WeakValueDictionary[str, Job[Any]]" = WeakValueDictionary()
_WAIT_SECONDS = 0.15

# Streamlit's socket leaves Nagle's algorithm on, which holds a body back for 40 ms on a reused connection.
_PROMPT = {"Connection": "close", "Cache-Control": "no-store"}


def routes() -> list[BaseRoute]:
    base = "/".join(["", *filter(None, [st.get_option("server.baseUrlPath").strip("/")]), "knnviz"])
    return [
        Route(f"{base}/ask/{{token}}", _ask, methods=["POST"], max_body_size=4096),
        Route(f"{base}/edit/{{token}}", _edit, methods=["POST"], max_body_size=2**23),
        Route(f"{base}/wait/{{token}}", _wait, methods=["POST"], max_body_size=0),
        Route(f"{base}/plotly.js", _plotly),
        # The addresses follow the folders, so that an import means the same to a browser and to a type checker.
        Mount(f"{base}/map/js", _FreshFiles(directory=SCRIPTS)),
        Mount(f"{base}/ui/js", _FreshFiles(directory=Path(__file__).parents[1] / "js")),
    ]


class _FreshFiles(StaticFiles):
    """Files that the browser checks on each visit, so that an upgrade never meets old scripts."""

    def file_response(self, *arguments: object, **keywords: object) -> Response:
        response = super().file_response(*arguments, **keywords)  # type: ignore[arg-type]
        response.headers["Cache-Control"] = "no-cache"
        return response


def _plotly(request: Request) -> Response:
    # Left as it is: compressing takes longer than sending it. Its address holds its version.
    headers = {"Content-Encoding": "identity", "Cache-Control": "max-age=31536000, immutable"}
    return FileResponse(PLOTLY_JS, media_type="text/javascript", headers=headers)


async def _ask(request: Request) -> Response:
    map_model = MAPS.get(request.path_params["token"])
    if map_model is None:
        return PlainTextResponse(
            "This map is out of date. Change a setting or reload the page.", 404, _PROMPT
        )
    from knnviz.map.protocol import answer

    def respond(question: bytes) -> Response:
        body, encoding = answer(map_model, question)
        return Response(body, 200, _PROMPT | {"Content-Encoding": encoding}, "application/octet-stream")

    return await _guarded(respond, request)


async def _edit(request: Request) -> Response:
    session = SESSIONS.get(request.path_params["token"])
    if session is None:
        return PlainTextResponse("This page's session has ended.", 404, _PROMPT)
    from knnviz.map.edits import apply_edits

    return await _guarded(lambda message: JSONResponse(apply_edits(session, message), 200, _PROMPT), request)


async def _wait(request: Request) -> Response:
    """Keeps work in the background going, and tells after a moment how far it is."""
    job = JOBS.get(request.path_params["token"])
    if job is None:
        return PlainTextResponse("That work is no longer wanted.", 404, _PROMPT)
    job.keep_going()
    await asyncio.sleep(_WAIT_SECONDS)
    return JSONResponse({"done": len(job.results), "of": job.allowed, "goesOn": job.is_awaited}, 200, _PROMPT)


async def _guarded(respond: Callable[[bytes], Response], request: Request) -> Response:
    try:
        return await run_in_threadpool(respond, await request.body())
    except ClientDisconnect:
        return Response(status_code=400)
    except InputError as error:
        return PlainTextResponse(str(error), 400, _PROMPT)
    except MemoryError:
        return PlainTextResponse(OUT_OF_MEMORY, 500, _PROMPT)
    except Exception:
        logging.getLogger("knnviz").exception("A request from the map failed")
        return PlainTextResponse(FAULT, 500, _PROMPT)
