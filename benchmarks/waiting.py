"""The two long waits: from the command to the first chart, and from an upload to its map and curve."""

import os
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import Browser

from benchmarks.browsing import OURS, PLAIN, chromium, new_page, started
from benchmarks.timing import draw, duration, ratio, table

_CHART = {OURS: "[data-answered=true]", PLAIN: ".js-plotly-plot .point"}
UPLOADS, PATIENCE = [(50_000, 20), (1_000_000, 10)], 60


def first_chart(browser: Browser, script: str, **environment: str) -> float:
    with new_page(browser) as page:
        start = time.perf_counter()
        with started(script, env=os.environ | environment) as (_, url):
            page.goto(url)
            page.wait_for_function(f"document.querySelector('{_CHART[script]}')", polling=30)
            return time.perf_counter() - start


def _start_rows(browser: Browser) -> Iterator[Sequence[object]]:
    first_chart(browser, OURS)
    ours, theirs = map(
        median,
        zip(*[[first_chart(browser, script) for script in (OURS, PLAIN)] for _ in range(3)], strict=True),
    )
    yield "Later runs", duration(ours), duration(theirs), ratio(theirs, ours)
    with tempfile.TemporaryDirectory() as empty:
        cold = first_chart(browser, OURS, NUMBA_CACHE_DIR=empty)
    yield "First run, nothing compiled", duration(cold), duration(theirs), f"{cold - theirs:.1f} s more"


def upload(browser: Browser, script: str, path: Path, rows: int) -> str:
    done = {
        OURS: "document.querySelector('[data-answered=true] [data-part=legend] [title=low]')",
        PLAIN: f"[...document.querySelectorAll('.gtitle')].some((title) => title.textContent === 'curve of {rows}')",
    }[script]
    with started(script) as (process, url), new_page(browser) as page:
        page.goto(url)
        page.wait_for_selector(_CHART[script])
        page.wait_for_timeout(4000)
        start, peak, finished = time.perf_counter(), 0, False
        page.locator("input[type=file]").set_input_files(path)
        while not finished and time.perf_counter() - start < PATIENCE:
            time.sleep(0.05)
            peak, finished = (
                max(peak, psutil.Process(process.pid).memory_info().rss),
                page.evaluate(f"Boolean({done})"),
            )
        return f"{'' if finished else 'not done after '}{duration(time.perf_counter() - start)}, {peak / 2**30:.1f} GB"


def _upload_rows(browser: Browser, seed: int) -> Iterator[Sequence[object]]:
    with tempfile.TemporaryDirectory() as folder:
        for rows, columns in UPLOADS:
            X, path = draw("gaussian", rows, columns, seed).round(4), Path(folder, "table.csv")
            labels = np.where(X[:, 0] + X[:, 1] * X[:, 2] > 0, "high", "low")
            pd.DataFrame(X).add_prefix("x").assign(label=labels).to_csv(path, index=False)
            yield f"{rows:,} x {columns}", *(upload(browser, script, path, rows) for script in (OURS, PLAIN))


def run(seed: int = 0) -> str:
    with chromium() as browser:
        starts = table(["Start to first chart", "knnviz", "Plain app", "Ratio"], _start_rows(browser))
        return (
            starts
            + "\n\n"
            + table(["Upload to map and curve", "knnviz", "Plain app"], _upload_rows(browser, seed))
        )
