"""The cache of one visitor."""

from collections.abc import Callable, Hashable
from typing import Any

import streamlit as st

from knnviz.workspace.cache import MOST_BYTES, Store, Value

_store = Store(MOST_BYTES)


class _Visit:
    """Lives as long as the visitor's session, and takes their private entries with it."""

    def __init__(self) -> None:
        self.owner = _store.owned_by(self)
        # What is on screen stays here whatever the store forgets.
        self.latest: dict[str, tuple[Hashable, Any]] = {}


def remember(stage: str, key: Hashable, compute: Callable[[], Value], *, private: bool = False) -> Value:
    """The result of `compute`, which must depend on `key` alone."""
    if "visit" not in st.session_state:
        st.session_state.visit = _Visit()
    visit = st.session_state.visit
    if stage not in visit.latest or visit.latest[stage][0] != key:
        visit.latest[stage] = key, _store.get((visit.owner if private else None, (stage, key)), compute)
    return visit.latest[stage][1]
