import os
import subprocess
import sys

import knnviz as kv
from knnviz.engine import warming
from knnviz.engine.kernels import distinct, planting, sieving, tallying, walking
from knnviz.ui import starting


def test_warming_compiles_just_what_searches_use():
    warming.all_but_the_walk()
    warming.walk()
    warming.product()
    for width in (2, 100):
        data = kv.generate("blobs", 60, dimensions=width)
        kv.error_curve(kv.KNNClassifier(), data.X, data.y)
    kernels = (
        distinct.group_equal,
        planting.split,
        planting.locate,
        walking.walk,
        tallying.tally,
        sieving.settle,
    )
    for kernel in kernels:  # Other tests map a model read-only, which Numba takes for other types.
        assert sum("readonly" not in "".join(map(str, types)) for types in kernel.signatures) == 1
    assert starting._walk_is_compiled()


def test_the_walk_compiles_in_a_process_of_its_own():
    assert starting._compile_walk().wait() == 0


def test_the_server_can_listen_before_the_engine_loads():
    code = "import sys, knnviz.ui.shell; sys.exit(bool({'numba', 'sklearn'} & set(sys.modules)))"
    assert (
        subprocess.run([sys.executable, "-c", code], cwd=starting.kernels.FOLDER.parents[2]).returncode == 0
    )


def test_kernels_work_with_nowhere_to_keep_them():
    code = "from knnviz.engine.index import distinct_rows, np; print(*distinct_rows(np.ones((2, 1)))[1])"
    nowhere = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": ""}
    root = starting.kernels.FOLDER.parents[2]
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=root, env=os.environ | nowhere) == b"0 0\n"
    )
