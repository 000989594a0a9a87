"""The result as a file, as code and as a link."""

import pandas as pd
import streamlit as st

from knnviz.analysis.validation.curve import ErrorCurve
from knnviz.data.sources import TableFile
from knnviz.ui import state
from knnviz.ui.widgets import dataframe, words
from knnviz.workspace import exports, scoring, script
from knnviz.workspace.scene import Scene
from knnviz.workspace.session import WORK


def render(scene: Scene, curve: ErrorCurve, k: int) -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        words.lead("The code")
        words.small(
            "This script gives the numbers on this page."
            + (" Run it beside your file." if isinstance(scene.workspace.source, TableFile) else "")
        )
        st.code(script.write(scene, curve, k), wrap_lines=True)
    with right:
        words.lead("The predictions")
        sampled = curve.validation.sample is not None
        help = "Every row with its out-of-fold prediction, shares and neighbours, as CSV."
        dataframe.download(
            f"Download every row at k = {k}",
            "predictions",
            lambda: exports.every_row(scene, curve, k),
            help,
            disabled=sampled,
        )
        if sampled:
            words.small("Only a sample has been scored. Switch on Score every row, beside the curve, first.")
        words.lead("The link")
        words.small(
            "A link cannot hold your own data, or very many changes. Use Save, in the sidebar."
            if WORK in state.session().address()
            else "The address in your browser restores this scene, on any knnviz server."
        )
        words.lead("The numbers")
        numbers = pd.DataFrame(
            {"error": curve.error, "standard error": curve.std_error}, pd.Index(curve.k, name="k")
        )
        if uncleaned := scoring.uncleaned_curve(scene, curve):
            numbers["error on rows as they came"] = pd.Series(uncleaned.error, uncleaned.k)
        dataframe.show(numbers, height=215, row_height=28, alt="The error at each k")
