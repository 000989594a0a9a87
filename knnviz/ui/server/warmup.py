"""Loading the pages and the engine behind the server's back, so that it listens at once."""

import gc
import os
import subprocess
import sys
import threading
import time
from importlib import import_module
from pathlib import Path

from knnviz.engine import kernels

# Pages wait for this, also because two threads importing a package at once can each see it half made.
ready = threading.Event()
_WARMING = "knnviz.engine.warmup"


def begin() -> None:
    threading.Thread(
        target=_warm_up, args=[None if _tree_query_is_compiled() else _compile_tree_query()], daemon=True
    ).start()


def _tree_query_is_compiled() -> bool:
    """Going by Numba's usual places, as asking it would hold the compiling up. A wrong guess only costs time."""
    name = f"*/kdtree.query_{kernels.EDITION}-*.py{sys.version_info.major}{sys.version_info.minor}*.nbc"
    return any(Path(os.environ.get("NUMBA_CACHE_DIR") or kernels.FOLDER).glob(name))


def _compile_tree_query() -> subprocess.Popen[bytes]:
    """It takes longer than all else that a first start does, so it gets a process of its own."""
    command = [sys.executable, "-m", _WARMING]
    return subprocess.Popen(command, cwd=kernels.FOLDER.parents[2], stderr=subprocess.DEVNULL)


def _warm_up(compiling: subprocess.Popen[bytes] | None) -> None:
    gc.disable()  # Loading makes little garbage, and very many objects to look through.
    try:
        import_module("knnviz.ui.navigation")
        warming = import_module(_WARMING)
        warming.all_but_the_tree_query()
        if compiling:
            compiling.wait()
        warming.tree_query()
    finally:
        gc.enable()
        ready.set()
    time.sleep(3)  # The first page does not need this.
    warming.brute_search()
