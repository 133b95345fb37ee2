"""Shows how far a long command has come, on standard error."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

SECONDS_BETWEEN_LOG_LINES = 5


class Report(Protocol):
    def __call__(self, step: str, done: int = 0, total: int | None = None) -> None: ...


def silent(step: str, done: int = 0, total: int | None = None) -> None:
    """The report of work that nobody is watching."""


@contextmanager
def shown() -> Iterator[Report]:
    """A live bar in a terminal, and an occasional line in a log."""
    console = Console(stderr=True, markup=False, highlight=False)
    label = TextColumn("{task.description}", markup=False)
    bar = Progress(
        *(SpinnerColumn(), label, BarColumn(), TimeElapsedColumn()),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
    current, logged_at = "", 0.0

    def report(step: str, done: int = 0, total: int | None = None) -> None:
        nonlocal current, logged_at
        text = f"{step}: {done:,} of {total:,}" if total else f"{step}: {done:,}" if done else step
        if step != current:
            for task in bar.task_ids:
                bar.remove_task(task)
            bar.add_task(text, total=total)
            current, logged_at = step, 0.0
        bar.update(bar.task_ids[0], description=text, completed=done)
        if bar.disable and time.monotonic() - logged_at > SECONDS_BETWEEN_LOG_LINES:
            console.print(text)
            logged_at = time.monotonic()

    with bar:
        yield report
