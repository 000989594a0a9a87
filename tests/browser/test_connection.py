"""A connection that drops, and files that do not arrive."""

import os
import re
import socket
import threading
from contextlib import suppress
from urllib.parse import urlparse

import pytest
import requests
from playwright.sync_api import expect

import knnviz as kv
from tests.browser.driving import Explore, choose, download, idle, press, serving, upload, wait_until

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

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.pull()
        self.listener.close()

    def pull(self):
        self.plugged = False
        while self.ends:
            with suppress(OSError), self.ends.pop() as end:
                end.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def cable(server):
    with Cable(server) as relay:
        yield relay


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
        query = shown.settled().query()
        near = kv.neighbors(MOONS.X, shown.k(), queries=[query], metric=metric, scaling="standard")
        assert shown.highlighted() == near.indices[0].tolist()
        if metric == "euclidean":
            with shown.changing():
                choose(shown.page, "Metric", "Manhattan")


def test_a_sketch_carries_on_after_its_session_has_expired(visit):
    with (
        serving(env=os.environ | {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1"}) as url,
        Cable(url) as cable,
    ):
        shown = Explore(visit(at=cable.url)).settled()
        page, points = shown.page, shown.part("plot").locator(".point")
        press(page, "Sketch")
        with shown.changing():
            page.get_by_role("button", name="Start from blank").click()
        with page.expect_request("**/knnviz/edit/*") as first:
            page.mouse.click(*shown.pixel(0.2, 0.2))
        expect(points).to_have_count(1)
        cable.pull()
        page.mouse.click(*shown.pixel(0.4, 0.8))
        edit_directly = first.value.url.replace(cable.url, url)
        wait_until(lambda: requests.post(edit_directly, json={"sender": "", "edits": []}).status_code == 404)
        page.mouse.click(*shown.pixel(0.6, 0.3))
        cable.plugged = True
        expect(points).to_have_count(3, timeout=90_000)  # Streamlit tries again ever more slowly.
        page.mouse.click(*shown.pixel(0.8, 0.9))
        expect(points).to_have_count(4)
        press(page, "Sketch")
        assert len(kv.load(download(page, page.get_by_role("button", name="Download the sketch"))).table) == 4


def test_after_a_restart_the_page_says_so_and_reopens_the_table(visit, cable):
    raw = MOONS.table.to_csv(index=False).encode()
    shown, linked = (
        Explore(visit(at=cable.url)).settled(),
        Explore(visit("?data=wine", at=cable.url)).settled(),
    )
    with shown.changing():
        upload(shown.page, "moons.csv", raw)
    linked.part("slider").fill("9")
    expect(linked.page).to_have_url(re.compile("k=9"))
    with serving() as restarted:
        cable.pull()
        cable.to, cable.plugged = ("127.0.0.1", urlparse(restarted).port), True
        expect(shown.page.get_by_text("The server no longer has the work")).to_be_visible()
        expect(shown.root).to_have_count(0)
        upload(shown.page, "moons.csv", raw)
        expect(shown.part("legend")).to_have_text("AB")
        expect(linked.page.get_by_test_id("stConnectionStatus")).to_be_hidden()
        idle(linked.page)
        linked.part("surface").press("ArrowRight")
        expect(linked.page).to_have_url(re.compile("data=wine.*k=10"))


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


def test_controls_used_before_the_points_arrive_do_no_harm(visit):
    page, held = visit("data"), []
    page.route("**/knnviz/ask/*", lambda route: held.append(route))
    page.goto(page.url.replace("/data", "/"))
    shown = Explore(page)
    for name in ("reset", "near", "slider", "curve", "downloads"):
        box = shown.part(name).bounding_box()
        page.mouse.click(box["x"] + box["width"] / 4, box["y"] + box["height"] / 2)
    page.unroute("**/knnviz/ask/*")
    shown.settled().part("k").fill("7")
    expect(shown.part("verdict")).to_contain_text("of 7")
