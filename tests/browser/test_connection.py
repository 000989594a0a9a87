"""A connection that drops, and files that do not arrive."""

import socket
import threading
from contextlib import suppress
from urllib.parse import urlparse

import pytest
from playwright.sync_api import expect

import knnviz as kv
from tests.browser.driving import Explore, choose, upload

MOONS = kv.generate("moons", noise=0.25, random_state=42)


class Cable:
    """A loopback relay to the server, which can be pulled out."""

    def __init__(self, server):
        self.to, self.plugged, self.ends = ("127.0.0.1", urlparse(server).port), True, []
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}/"
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while near := self.listener.accept()[0]:
                if not self.plugged:
                    near.close()
                    continue
                self.ends += [near, far := socket.create_connection(self.to)]
                for pair in ((near, far), (far, near)):
                    threading.Thread(target=self._carry, args=pair, daemon=True).start()

    @staticmethod
    def _carry(source, sink):
        with suppress(OSError):
            while data := source.recv(2**16):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def pull(self):
        self.plugged = False
        while self.ends:
            with suppress(OSError), self.ends.pop() as end:
                end.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def cable(server):
    relay = Cable(server)
    yield relay
    relay.pull()
    relay.listener.close()


def test_the_map_and_an_upload_outlast_a_dropped_connection(visit, cable):
    shown = Explore(visit(at=cable.url)).settled()
    with shown.changing():
        upload(shown.page, "moons.csv", MOONS.table.to_csv(index=False).encode())
    cable.pull()
    shown.page.mouse.click(*shown.pixel(-1, -0.8))
    expect(shown.page.get_by_test_id("stConnectionStatus")).to_be_visible()
    cable.plugged = True
    expect(shown.page.get_by_test_id("stConnectionStatus")).to_be_hidden()
    for metric in ("euclidean", "manhattan"):
        near = kv.neighbors(MOONS.X, queries=[shown.settled().query()], metric=metric, scaling="standard")
        assert shown.highlighted() == near.indices[0].tolist()
        if metric == "euclidean":
            with shown.changing():
                choose(shown.page, "Metric", "Manhattan")


def test_the_regions_catch_up_after_a_long_outage(explore):
    shown = explore("?data=moons")
    expect(shown.part("regions")).to_be_visible()
    before, page = shown.part("regions").get_attribute("data-regions"), shown.page
    page.evaluate(
        "{ const wait = setTimeout; setTimeout = (job, time, ...more) => wait(job, time / 50, ...more); }"
    )
    page.route("**/knnviz/ask/*", lambda route: route.abort())
    page.mouse.click(*shown.pixel(-1, -0.8))
    page.keyboard.press("+")
    expect(shown.part("verdict")).to_contain_text("not answering")
    page.wait_for_timeout(1000)
    page.unroute("**/knnviz/ask/*")
    expect(shown.part("regions")).not_to_have_attribute("data-regions", before)
    expect(shown.part("verdict")).to_contain_text("of 5")


def test_scripts_that_do_not_load_are_reported(visit):
    page = visit("data")
    page.route("**/knnviz/plotly.js*", lambda route: route.fulfill(status=404))
    page.goto(page.url.replace("/data", "/"))
    expect(page.get_by_role("alert")).to_contain_text("could not be loaded")
