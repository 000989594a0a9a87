"""What every lesson is made of: a figure, a few sentences, and a row of controls."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from knnviz.ui.widgets.chart import chart

# The height of all that is not the figure, and of a line of code, in pixels.
_AROUND, _CODE_LINE = 302, 27
_LEAST_WIDTH = 1200


@dataclass(frozen=True)
class Lesson:
    title: str
    idea: str
    render: Callable[[], None]


def layout(*widths: int) -> tuple[DeltaGenerator, list[DeltaGenerator]]:
    """A stage, and below it a place for each control. The stage is filled last, from their values."""
    stage = st.container(gap="xsmall")
    with st.container(key="learn_controls"):
        return stage, list(st.columns(widths, gap="large", vertical_alignment="center"))


def remembered(name: str) -> dict[str, Any]:
    """The keywords that make a control keep its value while another lesson or page is open."""
    return {"key": f"learn_{name}", "persist_state": "session"}


def show(
    figure: Any, name: str, description: str, sentences: list[str], code: str = "", **events: Any
) -> None:
    """The first sentence is in bold. All of them, and the code, are shown as plain text."""
    around = _AROUND
    if code:
        st.html(f'<pre class="kv-code">{escape(code)}</pre>')
        around += 20 + _CODE_LINE * len(code.splitlines())
    height = f"clamp(260px, 100vh - {around}px - var(--kv-wrapped, 0px), 52vw)"
    chart(figure, f"lesson_{name}", description, height=height, least_width=_LEAST_WIDTH, **events)
    first, *rest = map(escape, filter(None, sentences))
    st.html(f'<p class="kv-say" aria-live="polite"><b>{first}</b> {" ".join(rest)}</p>')
