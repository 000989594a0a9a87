import asyncio
from concurrent.futures import ThreadPoolExecutor

import requests
from starlette.formparsers import MultiPartParser
from starlette.requests import Request

from knnviz.ui.server import privacy


def test_a_large_upload_is_not_spooled_to_disk(monkeypatch):
    monkeypatch.setattr(MultiPartParser, "spool_max_size", MultiPartParser.spool_max_size)
    unsent = requests.Request("PUT", "http://127.0.0.1/", files={"file": bytes(3 * 2**20)}).prepare()

    async def receive():
        return {"type": "http.request", "body": unsent.body}

    async def spooled():
        scope = {"type": "http", "headers": [(b"content-type", unsent.headers["Content-Type"].encode())]}
        async with Request(scope, receive).form() as form:
            return form["file"].file._rolled

    with ThreadPoolExecutor() as pool:  # Playwright keeps a loop running on this thread.
        assert pool.submit(asyncio.run, spooled()).result()
        privacy.keep_uploads_in_memory()
        assert not pool.submit(asyncio.run, spooled()).result()
