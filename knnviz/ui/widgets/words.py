"""Sentences on the page. Streamlit reads most text as Markdown, so any that may quote a file goes through here."""

import re
from collections.abc import Iterable
from html import escape

import streamlit as st

from knnviz.data.row_names import RowNames


def error(text: str) -> None:
    st.html(f'<div class="kv-message error" role="alert">{escape(text)}</div>')


def warning(text: str) -> None:
    st.html(f'<div class="kv-message warning" role="status">{escape(text)}</div>')


def note(text: str) -> None:
    st.html(f'<div class="kv-message note" role="status">{escape(text)}</div>')


def lead(text: str) -> None:
    st.html(f'<p class="kv-lead">{escape(text)}</p>')


def paragraphs(texts: Iterable[str]) -> None:
    if items := "".join(f'<p class="kv-text">{escape(text)}</p>' for text in texts if text):
        st.html(items)


def small(text: str) -> None:
    if text:
        st.html(f'<p class="kv-small">{escape(text)}</p>')


def bullets(texts: Iterable[str]) -> None:
    if items := "".join(f"<li>{escape(text)}</li>" for text in texts):
        st.html(f'<ul class="kv-list">{items}</ul>')


def row_label(names: RowNames, row: int) -> str:
    """A row's name, within a button's label."""
    name = names.in_sentence(row)
    return name if names.identifiers is None else literal(name)


def literal(text: str) -> str:
    """A button reads its label as Markdown, except inside a code span."""
    text = " ".join(text.split())[:60]
    text = text.replace(":material/", ":\u200bmaterial/")  # Streamlit rewrites that even in a code span.
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}"
