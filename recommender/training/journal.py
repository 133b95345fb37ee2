import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from clipwell.progress import Report


class Journal:
    """Takes down what a training does: on screen as it goes, and in `summary` for good."""

    def __init__(self, summary: dict[str, Any], report: Report) -> None:
        self.summary, self.report = summary, report
        self.summary["seconds"] = {}

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            seconds = self.summary["seconds"]
            seconds[name] = round(seconds.get(name, 0) + time.perf_counter() - started, 3)
