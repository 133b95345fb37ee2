"""The queue of conversions, as SQL knows it.

Celery may lose a task or deliver it twice, so SQL decides: a worker claims a job with a
conditional UPDATE, keeps touching it while it works, and a sweep hands on what nobody touches.
"""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from videos.models import Job, Processing, Video

logger = logging.getLogger(__name__)

MOST_ATTEMPTS = 4
TOUCH_SECONDS = 1
UNFINISHED = (Processing.QUEUED, Processing.RUNNING)


class ClaimLost(Exception):
    """The video was deleted, or handed to another worker."""


class Claim:
    """One attempt at a job. Whatever it writes counts only while the job is still its own."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._lost = False

    def report(self, share: float) -> None:
        if self._lost:
            raise ClaimLost
        self.job.percent = min(99, int(100 * share))

    @contextmanager
    def kept_alive(self) -> Iterator[None]:
        """From a thread, so that a long copy to or from storage is not taken for a death."""
        done = threading.Event()
        toucher = threading.Thread(target=self._touch_until, args=[done])
        toucher.start()
        try:
            yield
        finally:
            done.set()
            toucher.join()

    @transaction.atomic
    def finish(self, then: str | None = None, **video_fields: object) -> None:
        _lock(self.job)
        if not self._own().delete()[0]:
            raise ClaimLost
        Video.objects.filter(pk=self.job.video_id).update(**video_fields)
        if then:
            Job.objects.create(video_id=self.job.video_id, step=then)

    def fail(self, reason: str) -> None:
        _move(self.job, self._own(), Processing.FAILED, reason=reason)

    def postpone(self, reason: str) -> None:
        """Leave the job for the next sweep, unless it has had all its attempts."""
        spent = self.job.attempts >= MOST_ATTEMPTS
        _move(self.job, self._own(), Processing.FAILED if spent else Processing.QUEUED, reason)

    def _own(self) -> QuerySet[Job]:
        return _unchanged(self.job)

    def _touch_until(self, done: threading.Event) -> None:
        while not done.wait(TOUCH_SECONDS):
            try:
                if not self._own().update(touched_at=timezone.now(), percent=self.job.percent):
                    self._lost = True
            except DatabaseError as error:
                logger.warning("A conversion could not report its progress: %s", error)
                connection.close()
        connection.close()


def claim(video_id: int, step: str) -> Claim | None:
    waiting = Job.objects.filter(video=video_id, step=step, state=Processing.QUEUED)
    job = waiting.select_related("video__revision").first()
    if job is None:
        return None
    if not _move(job, _unchanged(job), Processing.RUNNING, attempts=job.attempts + 1):
        return None
    job.state, job.attempts, job.percent = Processing.RUNNING, job.attempts + 1, 0
    return Claim(job)


def reclaim_stalled() -> list[Job]:
    """The jobs whose task was lost or whose worker died, ready to be queued again."""
    since = timezone.now() - timedelta(seconds=settings.TRANSCODE_PATIENCE_SECONDS)
    reclaimed = []
    for job in Job.objects.filter(state__in=UNFINISHED, touched_at__lt=since).order_by("pk")[:1000]:
        still_stalled = _unchanged(job).filter(touched_at__lt=since)
        if job.attempts >= MOST_ATTEMPTS:
            _move(job, still_stalled, Processing.FAILED, interrupted_message())
        elif _move(job, still_stalled, Processing.QUEUED, job.reason):
            reclaimed.append(job)
    return reclaimed


@transaction.atomic
def restart_failed(video: Video) -> Job | None:
    """A new job at the end of the queue, if the video has one that failed."""
    job = Job.objects.filter(video=video, state=Processing.FAILED).first()
    if job is None or not _move(job, _unchanged(job), Processing.QUEUED):
        return None
    job.delete()
    return Job.objects.create(video=video, step=job.step)


def interrupted_message() -> str:
    return _("The server could not finish converting the video.")


@transaction.atomic
def _move(job: Job, only_if: QuerySet[Job], state: str, reason: str = "", **fields: int) -> bool:
    _lock(job)
    if not only_if.update(
        state=state, reason=reason, percent=0, touched_at=timezone.now(), **fields
    ):
        return False
    if job.step == Job.Step.PLAYABLE:  # a video that plays stays ready, whatever else fails
        shown = reason if state == Processing.FAILED else ""
        Video.objects.filter(pk=job.video_id).update(processing=state, reason=shown)
    return True


def _unchanged(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, state=job.state, attempts=job.attempts)


def _lock(job: Job) -> None:
    """The video before its job, as deleting does, or the two could deadlock."""
    list(Video.objects.select_for_update().filter(pk=job.video_id).values("pk"))
