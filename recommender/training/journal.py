import time
from collections.abc import Iterator
from contextlib import contextmanager

from clipwell.progress import Report
from recommender.models import TrainingRun


class Journal:
    """Takes down what a run does: on screen as it goes, and in its summary for good."""

    def __init__(self, run: TrainingRun, report: Report) -> None:
        self.run, self.report = run, report
        self.summary = run.summary
        self.summary["seconds"] = {}

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            seconds = self.summary["seconds"]
            seconds[name] = round(seconds.get(name, 0) + time.perf_counter() - started, 3)
