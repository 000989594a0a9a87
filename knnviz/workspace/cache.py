"""Results kept between reruns: keyed on full content, bounded in bytes, and private where the data is."""

import threading
import weakref
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np
import pandas as pd

Value = TypeVar("Value")
MOST_BYTES = 512 * 2**20


class Store:
    """Forgets the least recently used entries once it is over its size. A key is (owner, anything)."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes, self._lock = most_bytes, threading.RLock()
        self._entries: OrderedDict[tuple[object, Hashable], tuple[Any, int]] = OrderedDict()
        self.size = 0

    def get(self, key: tuple[object, Hashable], compute: Callable[[], Value]) -> Value:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
                return self._entries[key][0]
        value = compute()
        size = size_of(value, set())
        with self._lock:
            if size <= self._most_bytes and key not in self._entries:
                self._entries[key] = value, size
                self.size += size
            while self.size > self._most_bytes:
                self.size -= self._entries.popitem(last=False)[1][1]
        return value

    def owned_by(self, holder: object) -> object:
        """An owner whose entries go when `holder` does."""
        weakref.finalize(holder, self._forget, owner := object())
        return owner

    def _forget(self, owner: object) -> None:
        with self._lock:
            for key in [key for key in list(self._entries) if key[0] is owner]:
                self.size -= self._entries.pop(key)[1]


def size_of(value: Any, seen: set[int]) -> int:
    """Roughly the bytes that a result keeps alive. An object may state its own as `nbytes`."""
    if id(value) in seen:
        return 0
    seen.add(id(value))
    if isinstance(value, pd.DataFrame):
        return int(value.memory_usage().sum())
    if isinstance(value, np.ndarray) and value.base is not None:
        return size_of(value.base, seen)
    if isinstance(value, bytes | str):
        return len(value)
    if hasattr(value, "nbytes"):
        return value.nbytes
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, tuple | list) else None
    return 100 + sum(
        size_of(part, seen) for part in (getattr(value, "__dict__", {}).values() if parts is None else parts)
    )
