import threading
import time
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Refreshing(Generic[T]):
    """Remembers a function's result in this process, for longer the longer it took to get.

    On a small site that is a few milliseconds, so changes show at once. On a busy one, refreshing
    takes at most a twentieth of one thread's time, or happens every `LONGEST` seconds.
    """

    REST = 20
    SHORTEST, LONGEST = 0.0, 20.0

    def __init__(self, load: Callable[[], T]) -> None:
        self._load = load
        self._lock = threading.Lock()
        self._held: tuple[T, float] | None = None  # the result, and until when it is good

    def __call__(self) -> T:
        held = self._held
        if held and time.monotonic() < held[1]:
            return held[0]
        # While one thread refreshes, the others make do with the old result.
        if not self._lock.acquire(blocking=held is None) and held:
            return held[0]
        try:
            started = time.monotonic()
            result = self._load()
            now = time.monotonic()
            rest = max(self.REST * (now - started), self.SHORTEST)
            self._held = result, now + min(rest, self.LONGEST)
            return result
        finally:
            self._lock.release()

    def forget(self) -> None:
        self._held = None


class RefreshingEachSecond(Refreshing[T]):
    """For what every page asks for, and nobody would miss for a second."""

    SHORTEST = 1.0
