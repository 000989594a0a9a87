import gc
import weakref

import numpy as np

from knnviz.workspace.cache import Cache, Key, Store
from knnviz.workspace.scene import Scene
from tests.workspaces import houses, workspace_of


def test_the_store_keeps_the_most_recent_within_its_size():
    store, made = Store(2500), []
    for name in "abacab":
        store.get(Key(name), lambda name=name: made.append(name) or np.zeros(1000, np.uint8))
    assert (made, store.size) == (["a", "b", "c", "b"], 2000)


def test_what_is_in_use_stays_though_the_store_has_no_room_for_it():
    cache = Cache(Store(10))
    first = cache.get("slot", Key(1), lambda: np.zeros(1000))
    assert cache.get("another slot", Key(1), lambda: None) is first


def test_results_go_with_the_file_that_they_came_from():
    store = Store(2**30)
    private = weakref.ref(Scene(workspace_of(houses()), Cache(store)).model)
    public = Scene(workspace_of("iris"), Cache(store)).model
    gc.collect()
    assert private() is None
    assert Scene(workspace_of("iris"), Cache(store)).model is public


def test_results_are_shared_while_their_file_is_open_and_never_between_files():
    store, workspace = Store(2**30), workspace_of(houses())
    model = Scene(workspace, Cache(store)).model
    assert Scene(workspace, Cache(store)).model is model
    assert Scene(workspace_of(houses()), Cache(store)).model is not model
