"""A visitor without a browser, so that thirty fit on one machine. It sends what a browser would."""

import json
from typing import Any

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect

from knnviz.ui.server.visitors import COOKIE


class Refused(AssertionError):
    """The app showed an error."""


class Visitor:
    def __init__(self, url: str) -> None:
        self.url, self.page, self.http = url, "", requests.Session()
        self.http.trust_env = False
        self.http.get(url, headers={"Accept": "text/html"})
        self.http.get(f"{url}_stcore/health")
        self.xsrf = self.http.cookies["_streamlit_xsrf"]
        address = url.replace("http", "ws") + "_stcore/stream"
        self.socket = connect(
            address,
            subprotocols=["streamlit", self.xsrf],
            additional_headers={"Cookie": f"{COOKIE}={self.http.cookies[COOKIE]}"},
            max_size=None,
            proxy=None,
            ping_interval=None,
        )
        self.widgets: dict[str, Any] = {}
        self.token = self.session = self.query = ""

    def run(self, *changed: WidgetState) -> None:
        """Run the page to its end. Raises on any error that it shows."""
        message = BackMsg()
        message.rerun_script.page_name, message.rerun_script.query_string = self.page, self.query
        message.rerun_script.widget_states.widgets.extend(changed)
        self.socket.send(message.SerializeToString())
        while (reply := self._receive()).WhichOneof("type") != "script_finished":
            if reply.HasField("new_session"):
                self.session = reply.new_session.initialize.session_id or self.session
            elif reply.delta.HasField("new_element"):
                self._notice(reply.delta.new_element)

    def _receive(self) -> ForwardMsg:
        return ForwardMsg.FromString(self.socket.recv(timeout=600))

    def _notice(self, element: Any) -> None:
        kind = element.WhichOneof("type")
        if kind == "exception" or (kind == "html" and 'role="alert"' in element.html.body):
            raise Refused(str(element))
        if kind in ("selectbox", "file_uploader"):
            self.widgets[getattr(element, kind).label] = getattr(element, kind)
        if kind == "bidi_component":
            data = element.bidi_component
            self.token = json.loads(data.json or data.mixed.json).get("token", self.token)

    def choose(self, label: str, option: str) -> None:
        self.run(WidgetState(id=self.widgets[label].id, string_value=option))

    def upload(self, name: str, content: bytes) -> None:
        message = BackMsg(
            file_urls_request={"request_id": "1", "file_names": [name], "session_id": self.session}
        )
        self.socket.send(message.SerializeToString())
        while not (reply := self._receive()).HasField("file_urls_response"):
            pass
        urls = reply.file_urls_response.file_urls[0]
        sent = self.http.put(
            self.url + urls.upload_url.lstrip("/"),
            files={"file": (name, content)},
            headers={"X-Xsrftoken": self.xsrf},
        )
        sent.raise_for_status()
        file = {"name": name, "size": len(content), "file_id": urls.file_id, "file_urls": urls}
        self.run(
            WidgetState(
                id=self.widgets["Open your own table"].id,
                file_uploader_state_value={"uploaded_file_info": [file]},
            )
        )

    def ask(self, **question: Any) -> dict[str, Any]:
        """The fields of an answer from the map, without its arrays."""
        reply = self.http.post(f"{self.url}knnviz/ask/{self.token}", json=question)
        if not reply.ok:
            raise Refused(reply.text)
        return json.loads(reply.content[8 : 8 + int.from_bytes(reply.content[:8], "little")])[0]
