"""Lets whoever started long work hear how far it is, and stop it by raising."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_listener: ContextVar[Callable[[float], None] | None] = ContextVar("listener", default=None)


def report(fraction: float) -> None:
    if listener := _listener.get():
        listener(fraction)


def is_heard() -> bool:
    return _listener.get() is not None


@contextmanager
def listening(listener: Callable[[float], None]) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def part(number: int, count: int) -> Iterator[None]:
    """Inside this, work reports how far it is with one of several equal parts."""
    outer = _listener.get()
    with listening(lambda fraction: outer((number + fraction) / count) if outer else None):
        yield
