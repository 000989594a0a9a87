"""Every public function and every page, on tables like people's own. Nothing was tuned on them."""

import tempfile
import time
from collections.abc import Callable, Iterator
from copy import copy
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Page

import knnviz as kv
from benchmarks.browsing import OURS, chromium, new_page, started
from benchmarks.timing import duration, table, timed

SIZES = (300, 20_000, 200_000)
# Each page and tab, by its role and name.
STOPS = [
    ("link", "Data"),
    ("tab", "Rows"),
    ("link", "Choose k"),
    ("tab", "Mistakes"),
    ("tab", "Features"),
    ("tab", "Compare settings"),
    ("link", "Predict"),
    ("link", "Inspect"),
    ("tab", "Outliers"),
    ("tab", "Duplicates"),
    ("tab", "Columns"),
    ("link", "Explore"),
]
_WATCH = """() => {
  const app = document.querySelector("[data-testid=stApp]");
  window.finished = new Promise((done, fail) => new MutationObserver((_, watcher) => {
    if (app.dataset.testScriptState !== "notRunning") return;
    watcher.disconnect();
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - window.asked)));
  }).observe(app, {attributeFilter: ["data-test-script-state"]}) ?? setTimeout(() => fail(new Error("No run")), 60000));
  addEventListener("pointerdown", (event) => (window.asked = event.timeStamp), {once: true, capture: true});
}"""


def customers(rows: int, seed: int) -> pd.DataFrame:
    """An identifier, rounded and long-tailed numbers, counts, categories, gaps and a few repeated rows."""
    random = np.random.default_rng(seed)
    age, income = random.integers(18, 90, rows), random.lognormal(10, 0.7, rows).round(-2)
    made = pd.DataFrame(
        {
            "age": age,
            "income": np.where(random.random(rows) < 0.03, np.nan, income),
            "balance": (income * random.standard_t(3, rows) / 10).round(2),
            "visits": random.poisson(2, rows),
            "score": random.beta(5, 2, rows).round(3),
            "region": random.choice(list("ABCDEFGH"), rows),
            "plan": random.choice(["free", "plus", "team"], rows, p=[0.7, 0.2, 0.1]),
            "churn": np.where(age / 30 - np.log(income) + random.normal(size=rows) > -7.5, "yes", "no"),
        }
    )
    made.iloc[::50] = made.iloc[1::50].to_numpy()
    return made.assign(id=[f"C{row:07}" for row in range(rows)])


def _functions(frame: pd.DataFrame) -> dict[str, Callable[[], object]]:
    raw = frame.to_csv(index=False).encode()
    data, model = kv.load(raw), kv.KNNClassifier(scaling="standard")
    fitted, near = kv.KNNClassifier(scaling="standard").fit(data.X, data.y), kv.neighbors(data.X)
    curve, report, X, y = kv.error_curve(model, data.X, data.y), kv.inspect(data.X, data.y), data.X, data.y
    return {
        "`load`": lambda: kv.load(raw),
        "`generate`": lambda: kv.generate("blobs", len(frame), dimensions=8),
        "`neighbors`": lambda: kv.neighbors(X, scaling="standard"),
        "`fit`": lambda: model.fit(X, y),
        "`fit`, without outliers": lambda: kv.KNNClassifier(scaling="standard", drop_outliers=True).fit(X, y),
        "`predict`, every row": lambda: fitted.predict(X),
        "`predict`, one row": lambda: fitted.predict(X[:1]),
        "`predict_proba`, every row": lambda: fitted.predict_proba(X),
        "`explain`": lambda: kv.explain(fitted, X[:1]),
        "`error_curve`": lambda: kv.error_curve(model, X, y),
        "Its `predictions`": curve.predictions,
        "`inspect`": lambda: kv.inspect(X, y).summary,
        "`profile`": data.profile,
        "`layout`": lambda: kv.layout(X, scaling="standard"),
        "`plot` the data": lambda: kv.plot(data),
        "`plot` the neighbours": lambda: kv.plot(near),
        "`plot` the curve": lambda: kv.plot(copy(curve)),  # A curve keeps its training error once read.
        "`plot` the report": lambda: kv.plot(report),
    }


def _pages(page: Page, url: str, path: Path) -> Iterator[tuple[str, float]]:
    page.goto(url)
    page.wait_for_selector("[data-answered=true]")
    start = time.perf_counter()
    page.locator("input[type=file]").set_input_files(path)
    page.wait_for_selector("[data-answered=true] [data-part=legend] [title=yes]")
    yield "Upload, to the map", time.perf_counter() - start
    for role, name in STOPS:
        page.wait_for_timeout(500)
        page.evaluate(_WATCH)
        page.get_by_role(role, name=name).first.click()  # type: ignore[arg-type]
        yield name if role == "link" else f"- {name}", page.evaluate("window.finished") / 1000
        assert not page.get_by_role("alert").count()


def _table(first: str, columns: list[dict[str, float]]) -> str:
    rows = ([name, *(duration(column[name]) for column in columns)] for name in columns[0])
    return table([first, *(f"{size:,} rows" for size in SIZES)], rows)


def run(seed: int = 0) -> str:
    frames = [customers(size, seed) for size in SIZES]
    calls = [{name: timed(work, 0.3)[0] for name, work in _functions(frame).items()} for frame in frames]
    with chromium() as browser, started(OURS) as (_, url), tempfile.TemporaryDirectory() as folder:
        visits, path = [], Path(folder, "customers.csv")
        for frame in [customers(200, seed + 1), *frames]:  # The first visit loads each page's code.
            frame.to_csv(path, index=False)
            with new_page(browser) as page:
                visits.append(dict(_pages(page, url, path)))
    return _table("Function", calls) + "\n\n" + _table("Page, first visit", visits[1:])
