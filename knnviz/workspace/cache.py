"""Results kept between runs: bounded in bytes, and gone as soon as the private data that they came from is."""

import threading
import weakref
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from cachetools import LRUCache

Value = TypeVar("Value")
MOST_BYTES = 512 * 2**20


class Key:
    """What a result was computed from. It inherits the owners of any keys among its parts."""

    def __init__(self, *parts: Hashable) -> None:
        self.parts = parts
        self.owners: frozenset[object] = frozenset().union(
            *(part.owners for part in parts if isinstance(part, Key))
        )
        self._hash = hash(parts)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Key) and self._hash == other._hash and self.parts == other.parts


class Store:
    """Forgets the least recently used results once it is over its size."""

    def __init__(self, most_bytes: int) -> None:
        self._results: LRUCache[Key, tuple[Any, int]] = LRUCache(most_bytes, lambda entry: entry[1])
        self._owners: weakref.WeakKeyDictionary[object, Key] = weakref.WeakKeyDictionary()
        self._departed: list[object] = []
        self._lock = threading.Lock()

    @property
    def size(self) -> float:
        return self._results.currsize

    def get(self, key: Key, compute: Callable[[], Value]) -> Value:
        with self._lock:
            entry = self._results.get(key)
        if entry is None:
            value = compute()
            entry = value, size_of(value, set())
            if entry[1] <= self._results.maxsize:
                with self._lock:
                    entry = self._results.setdefault(key, entry)
        self._sweep()
        return entry[0]

    def key_of(self, holder: object) -> Key:
        """A key that stands for an object without keeping it alive. Results under it go when the object does."""
        with self._lock:
            if holder not in self._owners:
                owner = object()
                self._owners[holder] = key = Key(owner)
                key.owners = frozenset([owner])
                weakref.finalize(holder, self._forget, owner)
            return self._owners[holder]

    def _forget(self, owner: object) -> None:
        self._departed.append(owner)
        self._sweep()

    def _sweep(self) -> None:
        """The garbage collector may call this while the store is in use. Its user then sweeps afterwards."""
        while self._departed and self._lock.acquire(blocking=False):
            try:
                departed = {self._departed.pop() for _ in range(len(self._departed))}
                for key in [key for key in self._results if key.owners & departed]:
                    del self._results[key]
            finally:
                self._lock.release()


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
    if isinstance(value, tuple | list):
        parts = value
    else:
        parts = list((value if isinstance(value, dict) else getattr(value, "__dict__", {})).values())
    return 100 + sum(size_of(part, seen) for part in parts)


SHARED = Store(MOST_BYTES)


class Cache:
    """One person's way into a store. The latest result in each slot stays, whatever the store forgets."""

    def __init__(self, store: Store | None = None) -> None:
        self.store = store or SHARED
        self.latest: dict[str, tuple[Key, Any]] = {}

    def get(self, slot: str, key: Key, compute: Callable[[], Value]) -> Value:
        """The result of `compute`, which must depend on `key` alone."""
        entry = next((entry for entry in list(self.latest.values()) if entry[0] == key), None)
        self.latest[slot] = entry = entry or (key, self.store.get(key, compute))
        return entry[1]
