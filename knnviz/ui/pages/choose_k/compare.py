"""Metrics, scalings and weightings, on identical folds."""

import streamlit as st

from knnviz.analysis.validation.curve import describe_sample
from knnviz.analysis.validation.findings import both_readings
from knnviz.figures.curves import overlay_figure
from knnviz.ui import state
from knnviz.ui.widgets import controls, words
from knnviz.ui.widgets.chart import chart
from knnviz.ui.widgets.progress import waiting
from knnviz.workspace import comparison
from knnviz.workspace.comparison import Candidate, Outcome
from knnviz.workspace.judging import Judgement
from knnviz.workspace.scene import Scene

_MOST_DRAWN = 6


def render(judgement: Judgement) -> None:
    scene = judgement.scene
    left, right = st.columns([3, 2], gap="medium")
    with left:
        controls.pills("Metrics", "compared_metrics", "The metrics to compare.")
        with st.container(horizontal=True):
            controls.pills("Scalings", "compared_scalings", "The scalings to compare.")
            controls.pills("Weightings", "compared_weights", "The weightings to compare.")
    ranked = comparison.ranked(_outcomes(scene))
    if not ranked:
        return
    with left:
        figure = overlay_figure({outcome.candidate.label: outcome.curve for outcome in ranked[:_MOST_DRAWN]})
        chart(
            figure,
            "comparison",
            "The best settings' errors against k",
            height="clamp(280px, 100vh - 480px, 45vw)",
        )
    with right:
        words.small(
            "Ranked by lowest error, on identical folds. Gaps smaller than the standard error are chance, "
            "and the winner's error is a little optimistic."
        )
        if (validation := ranked[0].curve.validation).is_sampled:
            words.small(describe_sample(validation))
        with st.container(height=340, border=False, gap="xsmall"):
            for rank, outcome in enumerate(ranked, 1):
                _entry(scene, rank, outcome)


def _outcomes(scene: Scene) -> list[Outcome]:
    outcomes, count = [], len(comparison.candidates(scene.settings.pages))
    if not count:
        words.note("Choose at least one metric, one scaling and one weighting.")
    with waiting("Comparing the settings", parts=count) as next_part:
        for outcome in comparison.compare(scene):
            if isinstance(outcome, str):
                words.small(outcome)
            else:
                outcomes.append(outcome)
            next_part()
    return outcomes


def _entry(scene: Scene, rank: int, outcome: Outcome) -> None:
    model, candidate, best_k = scene.settings.model, outcome.candidate, outcome.curve.best_k
    in_use = (candidate, best_k) == (Candidate.of(model), model.k)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        error = both_readings(outcome.curve, outcome.uncleaned, best_k)
        st.markdown(f"**{rank}. {candidate.label}**  \n{error} at k = {best_k}", width="stretch")
        st.button(
            "In use" if in_use else "Use",
            key=f"use_{rank}",
            on_click=state.update,
            kwargs=vars(candidate) | {"k": best_k},
            disabled=in_use,
            help="Use these settings and this k on every page.",
        )
