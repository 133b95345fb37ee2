import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from django.conf import settings


@contextmanager
def file_lock(name: str, mode: int = fcntl.LOCK_EX) -> Iterator[IO[str]]:
    """A lock in the data folder. The kernel frees it however its holder ends."""
    with (settings.DATA_DIR / "run" / f"{name}.lock").open("a") as file:
        fcntl.flock(file, mode)
        yield file
