"""Waiting for work that goes on beside the page."""

from typing import Any

import streamlit as st

from knnviz.ui import state
from knnviz.ui.server.routes import JOBS
from knnviz.ui.widgets.component import mount
from knnviz.workspace.background import Job


def follow(job: Job[Any], doing: str, seen: int | None, every: int = 1, place: str = "page") -> None:
    """Keep the job going while this is on the page, and run the page again after `every` so many steps.

    `seen` is what `Job.look` gave when the page read its results. Call this last, so that it delays nothing.
    """
    if seen is not None:
        JOBS[job.token] = job
        data = {"kind": "awaited", "token": job.token, "doing": doing, "steps": (seen // every + 1) * every}
        with st.container(key=f"awaited_{place}"):
            mount(f"job_{place}", data, on_rerun_change=state.repeat_messages)


def offer(job: Job[Any], label: str) -> None:
    """A button for a job that is too long to start unasked."""
    if job.allowed < job.count and not job.is_done:
        minutes = max(1, round(job.seconds / 60))
        help = f"Takes roughly {minutes:,} min on one core, and goes on while this page is open."
        st.button(label, on_click=job.allow, help=help)
