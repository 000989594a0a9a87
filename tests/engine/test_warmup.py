import os
import subprocess
import sys

import knnviz as kv
from knnviz.engine import warmup
from knnviz.engine.kernels import brute, distinct, kdtree, vote
from knnviz.ui.server import warmup as server_warmup


def test_warming_compiles_just_what_searches_use():
    warmup.all_but_the_tree_query()
    warmup.tree_query()
    warmup.brute_search()
    for width in (2, 100):
        data = kv.generate("blobs", 60, dimensions=width)
        kv.error_curve(kv.KNNClassifier(), data.X, data.y)
    kernels = (
        distinct.group_equal,
        kdtree.build,
        kdtree.locate,
        kdtree.query,
        vote.tally,
        brute.rerank,
    )
    for kernel in kernels:  # Other tests map a model read-only, which Numba takes for other types.
        assert sum("readonly" not in "".join(map(str, types)) for types in kernel.signatures) == 1
    assert server_warmup._tree_query_is_compiled()


def test_the_tree_query_compiles_in_a_process_of_its_own():
    assert server_warmup._compile_tree_query().wait() == 0


def test_the_server_can_listen_before_the_engine_loads():
    code = "import sys, knnviz.ui.shell; sys.exit(bool({'numba', 'sklearn'} & set(sys.modules)))"
    assert (
        subprocess.run([sys.executable, "-c", code], cwd=server_warmup.kernels.FOLDER.parents[2]).returncode
        == 0
    )


def test_kernels_work_with_nowhere_to_keep_them():
    code = (
        "from knnviz.engine.search.index import distinct_rows, np; print(*distinct_rows(np.ones((2, 1)))[1])"
    )
    nowhere = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": ""}
    root = server_warmup.kernels.FOLDER.parents[2]
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=root, env=os.environ | nowhere) == b"0 0\n"
    )
