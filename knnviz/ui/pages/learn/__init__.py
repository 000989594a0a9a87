"""Lessons to project instead of slides."""

from pathlib import Path

import streamlit as st

from knnviz.ui.guard import guarded
from knnviz.ui.pages.learn import dimensions, flexibility, nearness, steps, tradeoff
from knnviz.ui.widgets import controls, words

_STYLE = Path(__file__).with_name("style.css")
# These names are in people's links: see docs/lessons.md.
LESSONS = {
    "steps": steps.LESSON,
    "distance": nearness.LESSON,
    "flexibility": flexibility.LESSON,
    "bias-variance": tradeoff.LESSON,
    "dimensions": dimensions.LESSON,
}


def render() -> None:
    st.html(_STYLE)
    name = _linked()
    with st.container(key="learn_top", horizontal=True, vertical_alignment="center"):
        st.html(f'<h1 class="kv-idea">{LESSONS[name].idea}</h1>')
        _picker(name)
    _lesson(name)


def _linked() -> str:
    """The lesson in the address or, if there is none, the one that this visitor last had open."""
    asked = st.query_params.get("lesson")
    name = st.session_state.get("learn_last", next(iter(LESSONS))) if asked is None else asked
    if name not in LESSONS:
        words.note(
            f"There is no lesson {name[:40]!r}, so here is the first. Links can name {', '.join(LESSONS)}."
        )
        name = next(iter(LESSONS))
    if name != asked:
        st.query_params["lesson"] = name
    st.session_state.learn_last = name
    return name


def _picker(name: str) -> None:
    titles = {key: f"{i + 1} {lesson.title}" for i, (key, lesson) in enumerate(LESSONS.items())}
    st.segmented_control(
        "Lesson",
        list(titles),
        format_func=titles.__getitem__,
        required=True,
        label_visibility="collapsed",
        **controls.bound("learn_lesson", name, lambda new: st.query_params.update(lesson=new)),
    )


@st.fragment
def _lesson(name: str) -> None:
    with guarded():
        LESSONS[name].render()
