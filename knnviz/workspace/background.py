"""Work that goes on beside the page, one step at a time, for as long as somebody is waiting for it."""

import logging
import secrets
import threading
import time
from collections.abc import Iterator
from typing import Generic, TypeVar

from knnviz.engine.threads import CORES, keep_to_one_core
from knnviz.errors import FAULT, OUT_OF_MEMORY, InputError

Step = TypeVar("Step")

# Long work keeps a core busy for seconds, so one is always left for everybody else.
SPARE_CORES = threading.Semaphore(max(1, CORES - 1))
# Work stops when nobody has asked about it for this long, and goes on from there when somebody does.
_PATIENCE_SECONDS = 1.0
_TURN_SECONDS = 0.5
# Work that would take longer than this starts only when a person asks for it.
UNASKED_SECONDS = 40.0


class Job(Generic[Step]):
    """`results` grows, up to `count`, as the steps are done. `nbytes` is what they will hold on to, for the cache.

    All the steps take roughly `seconds`. Past the first `unasked` of them, they wait for `allow`.
    """

    def __init__(
        self, steps: Iterator[Step], count: int, nbytes: int, seconds: float, unasked: int | None = None
    ) -> None:
        self.results: list[Step] = []
        self.count = count
        self.nbytes = nbytes
        self.seconds = seconds
        self.allowed = count * (seconds <= UNASKED_SECONDS) if unasked is None else unasked
        self.token = secrets.token_urlsafe()
        self.is_done = False
        self.problem: str | None = None
        self._steps = steps
        self._asked_at = 0.0
        self._has_thread = threading.Lock()

    @property
    def is_awaited(self) -> bool:
        return len(self.results) < self.allowed and not self.is_done

    def look(self) -> int | None:
        """How many results there are so far, or None if no more are on their way."""
        count = len(self.results)  # First, so that a step which ends meanwhile is not missed.
        return count if self.is_awaited else None

    def allow(self) -> None:
        self.allowed = self.count

    def keep_going(self) -> None:
        self._asked_at = time.monotonic()
        if self.is_awaited and self._has_thread.acquire(blocking=False):
            threading.Thread(target=self._run, name="knnviz background", daemon=True).start()

    def finish(self) -> None:
        while self.is_awaited:
            self.keep_going()
            if self._has_thread.acquire(timeout=_PATIENCE_SECONDS / 4):  # Returns as soon as the thread ends.
                self._has_thread.release()

    def _run(self) -> None:
        try:
            keep_to_one_core()
            while self._is_wanted():
                with SPARE_CORES:
                    turn_ends = time.monotonic() + _TURN_SECONDS
                    while self._is_wanted() and time.monotonic() < turn_ends:
                        self._step()
                time.sleep(0.002)  # So that work which has been waiting gets the core next.
        finally:
            self._has_thread.release()

    def _is_wanted(self) -> bool:
        return self.is_awaited and time.monotonic() - self._asked_at <= _PATIENCE_SECONDS

    def _step(self) -> None:
        try:
            self.results.append(next(self._steps))
            if len(self.results) < self.count:
                return
        except StopIteration:
            pass
        except InputError as error:
            self.problem = str(error)
        except MemoryError:
            self.problem = OUT_OF_MEMORY
        except Exception:
            logging.getLogger("knnviz").exception("Work in the background failed")
            self.problem = FAULT
        self.is_done = True
