import gc
import weakref

import numpy as np
import streamlit as st

import knnviz as kv
from knnviz.ui import cache


def test_the_store_keeps_the_most_recent_within_its_size():
    store, made = cache.Store(2500), []
    for name in "abacab":
        store.get((None, name), lambda name=name: made.append(name) or np.zeros(1000, np.uint8))
    assert (made, store.size) == (["a", "b", "c", "b"], 2000)


def test_private_results_go_with_their_visitor():
    private = weakref.ref(cache.remember("mine", 1, lambda: np.zeros(3), private=True))
    public = cache.remember("ours", 1, lambda: np.zeros(3))
    st.session_state.clear()
    gc.collect()
    assert private() is None
    assert cache.remember("ours", 1, lambda: None) is public


def test_one_cell_of_a_large_table_changes_its_key():
    data = kv.generate("uniform", 100_000)
    table = data.table.copy()
    table.iloc[77_777, 1] += 1e-12
    assert type(data)(data.name, table, data.roles).digest != data.digest
