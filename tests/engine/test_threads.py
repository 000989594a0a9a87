import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from threadpoolctl import threadpool_info

import knnviz as kv
from knnviz.engine.threads import serial_blas


def blas_threads():
    return [pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"]]


def test_any_thread_can_hold_blas_to_one_core_and_any_can_let_go():
    before = blas_threads()
    with ThreadPoolExecutor(1) as first, ThreadPoolExecutor(1) as second:
        for entering, leaving in ((first, first), (second, first), (first, second)):
            entering.submit((held := serial_blas()).__enter__).result()
            assert blas_threads() == [1] * len(before)
            leaving.submit(held.__exit__, None, None, None).result()
            assert blas_threads() == before


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_process_can_search():
    X = np.random.default_rng(9).random((20_000, 2))
    expected = kv.neighbors(X).indices
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_array_equal(pool.apply_async(kv.neighbors, [X]).get(60).indices, expected)


def test_threads_can_search_at_once():
    sets = [np.random.default_rng(seed).normal(size=(1500, 3 + 10 * (seed % 2))) for seed in range(8)]
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda X: kv.neighbors(X).indices, sets))
    for X, indices in zip(sets, together, strict=True):
        assert_array_equal(indices, kv.neighbors(X).indices)
