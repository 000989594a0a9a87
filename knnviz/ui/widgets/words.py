"""Sentences on the page. Streamlit reads most text as Markdown, so any that may quote a file goes through here."""

from collections.abc import Iterable
from html import escape

import streamlit as st


def error(text: str) -> None:
    st.html(f'<div class="kv-message error" role="alert">{escape(text)}</div>')


def note(text: str) -> None:
    st.html(f'<div class="kv-message note" role="status">{escape(text)}</div>')


def lead(text: str) -> None:
    st.html(f'<p class="kv-lead">{escape(text)}</p>')


def small(text: str) -> None:
    if text:
        st.html(f'<p class="kv-small">{escape(text)}</p>')


def bullets(texts: Iterable[str]) -> None:
    if items := "".join(f"<li>{escape(text)}</li>" for text in texts):
        st.html(f'<ul class="kv-list">{items}</ul>')
