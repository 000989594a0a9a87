"""Thirty visitors on one server for five minutes, on loopback. Any error, wrong answer or leak stops the run."""

import os
import random
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import psutil
import requests

import knnviz as kv
from benchmarks.browsing import OURS, started
from benchmarks.timing import duration, table
from benchmarks.visitor import Visitor

VISITORS, SECONDS = 30, 300
PAUSE, ACTIONS_A_VISIT = (2, 8), 15
LARGE_AT, LARGE_ROWS = 0.7, 1_000_000
METRICS = ["Euclidean", "Manhattan", "Chebyshev", "Mahalanobis"]
# Streamlit keeps a session for two minutes after its connection drops. Work is kept for less than usual after that.
KEEP_MINUTES, FORGETTING_SECONDS = 0.5, 210


class Classroom:
    def __init__(self, url: str) -> None:
        self.url, self.end = url, time.monotonic() + SECONDS
        self.times: dict[str, list[float]] = defaultdict(list)
        self.private_tokens: list[str] = []
        self.large_upload = False

    @contextmanager
    def timing(self, what: str) -> Iterator[None]:
        start, crowded = time.perf_counter(), self.large_upload
        yield
        self.times[what].append(time.perf_counter() - start)
        if crowded or self.large_upload:
            self.times["Any request, while a million rows load"].append(self.times[what][-1])

    def attend(self, seat: int) -> None:
        chance = random.Random(seat)
        time.sleep(chance.uniform(0, PAUSE[1]))
        while time.monotonic() < self.end:
            visitor = Visitor(self.url)
            with visitor.socket:
                with self.timing("Open the app"):
                    visitor.run()
                for _ in range(ACTIONS_A_VISIT):
                    if time.monotonic() < self.end:
                        self._look(visitor, chance)
                        time.sleep(chance.uniform(*PAUSE))
                        self._act(visitor, chance, seat)

    def _act(self, visitor: Visitor, chance: random.Random, seat: int) -> None:
        action = chance.choice(["data", "data", "metric", "metric", "page", "upload"])
        if action == "upload":
            return self._upload(visitor, chance, seat)
        if action == "page":
            for visitor.page in (chance.choice(["data", "choose-k", "inspect", "learn"]), ""):
                with self.timing("Change page"):
                    visitor.run()
            return None
        offered = list(visitor.widgets["Data"].options)
        assert all(f"seat-{seat}." in name for name in offered if name.startswith("Yours"))
        with self.timing("Change data or metric"):
            visitor.choose(
                *(
                    ("Data", chance.choice(offered))
                    if action == "data"
                    else ("Metric", chance.choice(METRICS))
                )
            )
        return None

    def _upload(self, visitor: Visitor, chance: random.Random, seat: int) -> None:
        data = kv.generate(
            "blobs", chance.randint(100, 1000), dimensions=4, random_state=chance.getrandbits(30)
        )
        raw = data.table.assign(**{"class": f"seat {seat} " + data.y}).to_csv(index=False).encode()
        with self.timing("Upload a table"):
            visitor.upload(f"seat-{seat}.csv", raw)
        self.private_tokens.append(visitor.token)
        assert all(
            style["label"].startswith(f"seat {seat} ") for style in visitor.ask(ask="overview")["styles"]
        )
        visitor.choose("Metric", "Euclidean")
        assert (
            visitor.ask(ask="detail", row=7)["rows"][:9]
            == kv.neighbors(data.X, 9, scaling="standard").indices[7].tolist()
        )

    def _look(self, visitor: Visitor, chance: random.Random) -> None:
        with self.timing("Fetch the points"):
            scene = visitor.ask(ask="overview")
            visitor.ask(ask="links", page=0)
        low, high = scene["bounds"]
        for k in {25, scene["maxK"]} if scene["hasRegions"] else ():
            with self.timing("Fetch the regions"):
                visitor.ask(ask="regions", k=k, low=low, high=high, width=550, height=480)
        for _ in range(5):
            with self.timing("Hover a row"):
                visitor.ask(ask="detail", row=chance.randrange(100))

    def bring_a_million_rows(self, raw: bytes) -> None:
        time.sleep(SECONDS * LARGE_AT)
        visitor = Visitor(self.url)
        with visitor.socket:
            visitor.run()
            self.large_upload = True
            visitor.upload("large.csv", raw)
            visitor.ask(ask="overview")
            self.large_upload = False


def _still_served(url: str, tokens: list[str]) -> int:
    """How many departed visitors' maps remain."""
    time.sleep(FORGETTING_SECONDS)
    return sum(requests.post(f"{url}knnviz/ask/{token}", json={"ask": "overview"}).ok for token in tokens)


def run(seed: int = 0) -> str:
    large = (
        kv.generate("blobs", LARGE_ROWS, dimensions=10, random_state=seed)
        .table.round(4)
        .to_csv(index=False)
        .encode()
    )
    with (
        started(OURS, env=os.environ | {"KNNVIZ_KEEP_MINUTES": str(KEEP_MINUTES)}) as (process, url),
        ThreadPoolExecutor(VISITORS + 1) as pool,
    ):
        with (first := Visitor(url)).socket:
            first.run()
        room, server, memory = Classroom(url), psutil.Process(process.pid), []
        seats = [pool.submit(room.attend, seat) for seat in range(VISITORS)]
        seats.append(pool.submit(room.bring_a_million_rows, large))
        for _ in range(5):
            time.sleep(SECONDS / 5)
            memory.append(f"{server.memory_info().rss / 2**30:.2f}")
        for seat in seats:
            seat.result()
        left = _still_served(url, room.private_tokens)
        after = server.memory_info().rss / 2**30
    rows = (
        [what, f"{len(times):,}", *map(duration, np.percentile(times, [50, 95]))]
        for what, times in sorted(room.times.items())
    )
    return (
        table(["Request", "Count", "Median", "95th percentile"], rows)
        + f"\n\nMemory after each minute: {', '.join(memory)} GB. {FORGETTING_SECONDS} s after the class left it was "
        f"{after:.2f} GB, and {left} of {len(room.private_tokens)} uploads could still be reached."
    )
