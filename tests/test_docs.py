"""The examples in docs/api.md give what they show, and the docs list what the code accepts."""

import doctest
import re
from pathlib import Path

from knnviz.workspace.serialization import LINK_KEYS

DOCS = Path(__file__).parents[1] / "docs"
GENERAL, TEXTBOOK = (DOCS / "api.md").read_text(encoding="utf-8").split("## Two textbook results")


def run(text):
    return doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, "api.md", None, 0))


def test_the_examples():
    failed, attempted = run(GENERAL)
    assert (failed, attempted) == (0, GENERAL.count(">>> "))


def test_the_textbook_examples(published, monkeypatch):
    monkeypatch.chdir(published)
    failed, attempted = run(">>> import knnviz as kv\n" + TEXTBOOK)
    assert (failed, attempted) == (0, 1 + TEXTBOOK.count(">>> "))


def test_every_link_key_is_documented():
    assert set(LINK_KEYS) <= set(re.findall(r"`(\w+)`", (DOCS / "links.md").read_text(encoding="utf-8")))
