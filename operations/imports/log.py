"""An event file, checked from end to end and set aside on disk before anything is written."""

import tempfile
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Self

import numpy as np
from django.conf import settings

from clipwell.progress import Report
from operations.imports.readers import Event
from recommender.core.arrays import Ints, Records

EVENTS_PER_BATCH = 100_000
# `user` and `video` are places in the log's lists of names.
EVENT = np.dtype(
    [
        *[("line", "i8"), ("user", "i4"), ("video", "i4"), ("action", "i1"), ("at", "i8")],
        *[("watched", "f8"), ("duration", "f8")],
    ]
)


class Log:
    """Its memory grows with the number of names, not of events."""

    def __init__(self) -> None:
        self.users: dict[str, int] = {}
        self.videos: dict[str, int] = {}
        self.size = 0
        self._file = tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)  # noqa: SIM115

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def read(self, events: Iterable[Event], report: Report) -> None:
        users, videos = self.users, self.videos
        rows = (
            (
                *(line, users.setdefault(user, len(users)), videos.setdefault(video, len(videos))),
                *(action, at, watched, duration),
            )
            for line, user, video, action, at, watched, duration in events
        )
        while len(batch := np.fromiter(islice(rows, EVENTS_PER_BATCH), EVENT)):
            self._file.write(batch.tobytes())
            self.size += len(batch)
            report("Checking events", self.size)

    def batches(self) -> Iterator[Records]:
        """The events in the file's order."""
        self._file.seek(0)
        while packed := self._file.read(EVENTS_PER_BATCH * EVENT.itemsize):
            yield np.frombuffer(packed, EVENT)

    def earliest(self, column: str, side: str) -> Ints:
        """The lowest `column` among the events of each user or video, as `side` says."""
        lowest = np.full(len(self.users if side == "user" else self.videos), np.iinfo(np.int64).max)
        for batch in self.batches():
            np.minimum.at(lowest, batch[side], batch[column])
        return lowest
