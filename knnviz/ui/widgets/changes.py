"""The list of changes, which Data and Inspect both show."""

from html import escape
from typing import Any

import streamlit as st

from knnviz.data.changes import Change
from knnviz.text import counted
from knnviz.ui import state
from knnviz.workspace import exports
from knnviz.workspace.scene import Scene


def summary(scene: Scene) -> str:
    """How many changes apply, and how many rows they leave."""
    left, rows = len(scene.data.table), len(scene.all_rows.table)
    changes = len(scene.workspace.changes)
    in_use = f", leaving {left:,} of {rows:,} rows" if left < rows else ""
    return f"{counted(changes, 'change')} {'applies' if changes == 1 else 'apply'} on every page{in_use}."


def change_list(scene: Scene) -> None:
    """The latest comes first."""
    described = list(enumerate(zip(scene.workspace.changes, exports.described_changes(scene), strict=True)))
    with st.container(key="changes", gap="xsmall"):
        for position, (change, description) in reversed(described):
            with st.container(horizontal=True, wrap=False, vertical_alignment="top", gap="xsmall"):
                rows = f"<details><summary>Which rows</summary>{escape(description.rows)}</details>"
                text = f"{position + 1}. {escape(description.sentence)}{rows if description.rows else ''}"
                st.html(f'<div class="kv-change">{text}</div>', width="stretch")
                help = f"Takes back change {position + 1}, and keeps the others."
                undo_button(change, f"listed_{position}", help=help, type="tertiary")


def undo_button(change: Change, place: str, **options: Any) -> None:
    def undo() -> None:
        state.edit(lambda workspace: workspace.without_change(change))

    # The key names the change, so that a second click on the same button takes back no other.
    st.button("Undo", key=f"undo_{place}_{hash(change):x}", on_click=undo, **options)


def download_cleaned(scene: Scene) -> None:
    st.download_button(
        "Download the cleaned table",
        lambda: exports.cleaned_table(scene),
        "knnviz-cleaned.csv",
        "text/csv",
        help="The rows and columns that are left, as CSV. Every cell that you did not change is as it came.",
        on_click="ignore",
    )
