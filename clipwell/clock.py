"""Feedback is timed in Unix microseconds: integers load several times faster than datetimes."""

import time
from datetime import UTC, datetime, timedelta

SECOND = 1_000_000


def now() -> int:
    return time.time_ns() // 1000


def as_datetime(moment: int) -> datetime:
    return datetime.fromtimestamp(0, UTC) + timedelta(microseconds=moment)
