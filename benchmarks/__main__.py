"""Runs the benchmarks that are named, or else the usual ones, and writes their tables into the docs."""

import argparse
import re
from importlib import import_module
from pathlib import Path

import knnviz as kv

DOCS = Path(__file__).parents[1] / "docs"
USUAL = [
    "search",
    "validation",
    "growth",
    "reading",
    "interaction",
    "wide",
    "waiting",
    "lessons",
    "inspection",
    "layout",
    "skill",
    "features",
    "everything",
]
TRIALS = ["classroom", "bad_input", "limits"]

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(USUAL + TRIALS))
parser.add_argument("--seed", type=int, default=0, help="draws other data")
arguments = parser.parse_args()
for width in (2, 100):  # So that no timing includes compiling.
    data = kv.generate("blobs", 1100, dimensions=width)
    kv.error_curve(kv.KNNClassifier(), data.X, data.y)
    kv.neighbors(data.X)
for name in arguments.names or USUAL:
    tables = import_module(f"benchmarks.{name}").run(arguments.seed)
    print(tables.rsplit("|", 1)[-1].strip())
    page = DOCS / ("trials.md" if name in TRIALS else "performance.md")
    before, _, after = re.split(f"<!-- /?{name} -->", page.read_text(encoding="utf-8"))
    page.write_text(f"{before}<!-- {name} -->\n{tables}\n<!-- /{name} -->{after}", encoding="utf-8")
