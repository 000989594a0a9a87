"""The warning beside an error that a leak flatters."""

import streamlit as st

from knnviz.analysis.leaks import describe_leaks
from knnviz.data.changes import DropColumn
from knnviz.ui import state
from knnviz.ui.widgets import words
from knnviz.workspace.scene import Scene


def warning(scene: Scene) -> None:
    # One number of a vector cannot be dropped by itself.
    names = [leak.column for leak in scene.leaks if leak.column in scene.edited.table]
    # Always one element, so that dropping a column does not rebuild what stands below it.
    with st.container(key="leaks", horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
        if scene.leaks:
            words.warning(describe_leaks(scene.leaks))
        if names:
            label = "Drop the column" if len(names) == 1 else f"Drop the {len(names)} columns"
            help = "Leaves it out on every page. You can undo that on the Data page."
            st.button(
                label,
                key=f"drop_leaks_{hash(tuple(names)):x}",
                on_click=state.make,
                args=list(map(DropColumn, names)),
                help=help,
            )
