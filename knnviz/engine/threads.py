"""Spreading kernels over the cores."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


_thread = threading.local()
Item = TypeVar("Item")


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """Idle threads are used again, and more start as needed, so that one visitor's search never queues another's.

    Threads do not survive a fork, so each process has its own.
    """
    return ThreadPoolExecutor(1000, "knnviz")


def parallel_map(job: Callable[[int], Item], count: int) -> Iterator[Item]:
    """`job(0)`, `job(1)`, ... for jobs too short to share out: a core takes a whole one, a few ahead of the reader."""
    if getattr(_thread, "alone", False):
        yield from map(job, range(count))
        return
    with ThreadPoolExecutor(CORES, initializer=setattr, initargs=(_thread, "alone", True)) as pool:
        running = deque(pool.submit(job, number) for number in range(min(count, 2 * CORES)))
        for number in range(2 * CORES, 2 * CORES + count):
            yield running.popleft().result()
            if number < count:
                running.append(pool.submit(job, number))


def parallel_for(work: Callable[[slice], object], count: int, chunk: int) -> None:
    """Call `work` on slices that cover `count` items, on all cores if there are several chunks."""
    parts = (slice(start, min(start + chunk, count)) for start in range(0, count, chunk))
    lock = threading.Lock()

    def drain() -> None:
        try:
            while True:
                with lock:
                    part = next(parts, None)
                if part is None:
                    return
                work(part)
        finally:
            with lock:
                parts.close()  # An error or an interrupt in one thread stops the others.

    helpers = min(CORES, -(-count // chunk)) - 1
    if helpers <= 0 or getattr(_thread, "alone", False):
        return drain()
    running = [_pool(os.getpid()).submit(drain) for _ in range(helpers)]
    try:
        drain()
    finally:
        for helper in running:
            helper.result()


def keep_to_one_core() -> None:
    """For this thread alone, and for good: its searches, and what scikit-learn spreads with OpenMP."""
    _thread.alone = True
    for library in ThreadpoolController().select(user_api="openmp").lib_controllers:
        library.set_num_threads(1)


class _SerialBlas:
    """BLAS's thread limit is global, so the first search in sets it and the last one out lifts it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._modules = 0
        self._controller: Any = None
        self._limit: Any = None

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if not self._users:
                if self._modules != len(sys.modules):  # An import may have brought another BLAS.
                    self._controller = ThreadpoolController()
                    self._modules = len(sys.modules)
                self._limit = self._controller.limit(limits=1, user_api="blas")
                self._hand_back_control()
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._limit.restore_original_limits()
                    self._hand_back_control()

    def _hand_back_control(self) -> None:
        """Once a thread has set a limit, threadpoolctl ignores all others until that one leaves a `with`."""
        with self._controller.limit():
            pass


serial_blas = _SerialBlas()
