"""Takes an upload from queued to ready or failed.

The queue may lose a task or deliver it twice, so SQL decides: a worker claims a video with a
conditional UPDATE, keeps touching it while it works, and a sweep hands on what nobody touches.
"""

import io
import shutil
import tempfile
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from videos.media.covers import make_cover
from videos.media.encode import encode, telling_frame
from videos.media.ffmpeg import BadMedia
from videos.models import Processing, Video

MOST_ATTEMPTS = 4
PATIENCE = timedelta(minutes=2)


class ClaimLost(Exception):
    """The video was deleted, or handed to another worker."""


def process(video_id: int) -> None:
    video = Video.objects.filter(pk=video_id, processing=Processing.QUEUED).first()
    if video is None:
        return
    attempt = video.attempts + 1
    unclaimed = Video.objects.filter(pk=video_id, attempts=video.attempts)
    if not unclaimed.update(
        processing=Processing.RUNNING, attempts=attempt, touched_at=timezone.now()
    ):
        return
    claim = Video.objects.filter(pk=video_id, processing=Processing.RUNNING, attempts=attempt)
    try:
        _convert(video, claim)
    except BadMedia as error:
        # No later attempt could do better, so the upload would only fill the disk.
        if claim.update(processing=Processing.FAILED, reason=str(error), original=""):
            video.original.delete(save=False)
    except ClaimLost:
        pass


def reclaim_stalled() -> list[int]:
    """The videos whose task was lost or whose worker died, ready to be queued again."""
    now = timezone.now()
    stalled = Video.objects.filter(
        processing__in=[Processing.QUEUED, Processing.RUNNING], touched_at__lt=now - PATIENCE
    )
    stalled.filter(attempts__gte=MOST_ATTEMPTS).update(
        processing=Processing.FAILED,
        reason=_("The server could not finish converting the video. Please upload it again."),
    )
    video_ids = list(stalled.values_list("pk", flat=True)[:1000])
    stalled.filter(pk__in=video_ids).update(processing=Processing.QUEUED, touched_at=now)
    return video_ids


def _convert(video: Video, claim: QuerySet[Video]) -> None:
    def update(**fields: object) -> None:
        if not claim.update(touched_at=timezone.now(), **fields):
            raise ClaimLost

    # Named after the video, so that a retry clears what a killed worker left.
    for leftover in Path(settings.FILE_UPLOAD_TEMP_DIR).glob(f"{video.public_id}-*"):
        shutil.rmtree(leftover, ignore_errors=True)
    with tempfile.TemporaryDirectory("", f"{video.public_id}-", settings.FILE_UPLOAD_TEMP_DIR) as d:
        mp4 = Path(d) / "video.mp4"
        film = encode(Path(video.original.path), mp4, heartbeat=update)
        poster = make_cover(io.BytesIO(telling_frame(mp4, film)))
        update()
        stored: dict[str, str] = {}
        try:
            with mp4.open("rb") as content:
                stored["mp4"] = default_storage.save(f"{video.folder}/video.mp4", File(content))
            stored["poster"] = default_storage.save(f"{video.folder}/poster.jpg", poster)
            size = {"duration": film.duration, "width": film.width, "height": film.height}
            update(processing=Processing.READY, **stored, **size)
        except BaseException:
            for name in stored.values():
                default_storage.delete(name)
            raise
