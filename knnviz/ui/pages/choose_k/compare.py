"""Metrics, scalings and weightings, on identical folds."""

from dataclasses import replace
from itertools import product

import streamlit as st

from knnviz.analysis.validation.curve import ErrorCurve
from knnviz.analysis.validation.findings import reading
from knnviz.errors import InputError
from knnviz.figures.curves import overlay_figure
from knnviz.ui import scoring, state
from knnviz.ui.choices import OPTIONS, Choices
from knnviz.ui.scene import Scene
from knnviz.ui.widgets import words
from knnviz.ui.widgets.chart import chart
from knnviz.ui.widgets.progress import waiting

Settings = tuple[str, str, str]
_NAMES = ("metric", "scaling", "weights")
_MOST_DRAWN = 6


def render(shown: Scene, curve: ErrorCurve, k: int) -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        candidates = _candidates(shown)
    ranked = _ranked(shown, candidates, curve.validation.sample)
    if not candidates:
        words.note("Choose at least one metric, one scaling and one weighting.")
    if not ranked:
        return
    with left:
        figure = overlay_figure({_label(settings): curve for settings, curve in ranked[:_MOST_DRAWN]})
        chart(
            figure,
            "comparison",
            "The best settings' errors against k",
            height="clamp(280px, 100vh - 470px, 45vw)",
        )
    with right:
        words.small(
            "Ranked by lowest error, on identical folds. Gaps smaller than the standard error are chance, "
            "and the winner's error is a little optimistic."
        )
        with st.container(height=400, border=False, gap="xsmall"):
            for rank, (settings, curve) in enumerate(ranked, 1):
                _entry(shown, rank, settings, curve)


def _candidates(shown: Scene) -> list[Settings]:
    def pills(label: str, name: str, default: list[str]) -> list[str]:
        options = OPTIONS[name]
        return st.pills(
            label,
            list(options),
            selection_mode="multi",
            default=default,
            format_func=options.__getitem__,
            key=f"compare_{name}",
            persist_state="session",
            help=f"The {label.lower()} to compare.",
            width="content",
            size="small",
        )

    metrics = pills("Metrics", "metric", ["euclidean", "manhattan"])
    with st.container(horizontal=True):
        scalings, weights = (
            pills("Scalings", "scaling", ["none", "standard"]),
            pills("Weightings", "weights", ["uniform", "distance"]),
        )
    every = product(metrics, scalings, weights)
    return list(
        dict.fromkeys(
            (metric, Choices(metric=metric, scaling=scaling).scaling_used, weight)
            for metric, scaling, weight in every
        )
    )


def _ranked(
    shown: Scene, candidates: list[Settings], sample: int | None
) -> list[tuple[Settings, ErrorCurve]]:
    ranked = []
    with waiting("Comparing the settings", parts=len(candidates)) as next_part:
        for settings in candidates:
            try:
                scene = shown.with_choices(**dict(zip(_NAMES, settings, strict=True)))
                rival = replace(scene, rival=scene.model_key != shown.model_key)
                ranked.append((settings, scoring.curve(rival, sample)))
            except InputError as error:
                words.small(f"{_label(settings)} is left out. {error}")
            next_part()
    return sorted(ranked, key=lambda entry: entry[1].error.min())


def _label(settings: Settings) -> str:
    metric, scaling, weights = (OPTIONS[name][value] for name, value in zip(_NAMES, settings, strict=True))
    return f"{metric}, {'unscaled' if scaling == 'None' else scaling.lower()}, {weights.lower()}"


def _entry(shown: Scene, rank: int, settings: Settings, curve: ErrorCurve) -> None:
    changes = dict(zip(_NAMES, settings, strict=True)) | {"k": curve.best_k}
    choices = shown.choices
    in_use = (choices.metric, choices.scaling_used, choices.weights, choices.k) == (*settings, curve.best_k)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(
            f"**{rank}. {_label(settings)}**  \n{reading(curve, curve.best_k)} at k = {curve.best_k}",
            width="stretch",
        )
        help = "Use these settings and this k on every page."
        st.button(
            "In use" if in_use else "Use",
            key=f"use_{rank}",
            on_click=state.update,
            kwargs=changes,
            disabled=in_use,
            help=help,
        )
