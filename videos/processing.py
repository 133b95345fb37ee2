"""Converts an upload in two steps: one rendition that opens review, and then all the rest."""

import io
import logging
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _

from videos import jobs
from videos.files import DISK_FULL, NewFiles, local_path
from videos.media import encode, frames, hls
from videos.media.covers import make_cover
from videos.media.ffmpeg import BadMedia, GaveUp
from videos.media.probe import probe
from videos.models import Job, Processing, Rendition, Video

logger = logging.getLogger(__name__)


def process(video_id: int, step: str) -> bool:
    """Do this step if it waits for a worker. True if this call finished it."""
    if not (claim := jobs.claim(video_id, step)):
        return False
    video = claim.job.video
    work = _make_playable if step == Job.Step.PLAYABLE else _add_renditions
    try:
        with claim.kept_alive(), _scratch(video) as scratch, NewFiles(video.folder) as files:
            work(claim, video, scratch, files)
    except jobs.ClaimLost:
        pass
    except GaveUp as error:
        claim.fail(str(error))
    except BadMedia as error:
        if step == Job.Step.PLAYABLE:
            _refuse(claim, video, str(error))
        else:
            claim.fail(str(error))
    except Exception as error:
        logger.exception("Converting %s failed", video)
        full = isinstance(error, OSError) and error.errno in DISK_FULL
        claim.postpone(_("The server's disk is full.") if full else jobs.interrupted_message())
    else:
        return True
    return False


def _make_playable(claim: jobs.Claim, video: Video, scratch: Path, files: NewFiles) -> None:
    first, samples = encode.playable(
        local_path(str(video.original), scratch), scratch, claim.report
    )
    chosen = video.revision.cover_time if video.revision else None
    frame = b"" if chosen is None else frames.frame_at(first.mp4, chosen)
    poster = make_cover(io.BytesIO(frame or frames.best_frame(samples.paths)))
    sheet, layout = frames.storyboard(samples.paths, samples.interval)
    mp4 = files.copy(first.mp4)
    claim.finish(
        then=Job.Step.RENDITIONS,
        processing=Processing.READY,
        mp4=mp4,
        renditions=[_described(first, mp4)],
        poster=files.save_cover(poster),
        poster_placeholder=poster.placeholder,
        storyboard=files.save("storyboard.jpg", sheet),
        storyboard_layout=layout,
        duration=first.film.whole_duration,
        width=first.film.width,
        height=first.film.height,
    )


def _add_renditions(claim: jobs.Claim, video: Video, scratch: Path, files: NewFiles) -> None:
    # Under its public name, which ffmpeg writes into the playlist.
    mp4 = scratch / f"{video.renditions[0]['name']}.mp4"
    mp4.symlink_to(local_path(str(video.mp4), scratch))
    first = encode.Encoded(mp4, probe(mp4))
    others = encode.others(local_path(str(video.original), scratch), first, scratch, claim.report)
    for rendition in (first, *others):
        hls.package(rendition.mp4)
        for ending in (hls.PLAYLIST, hls.SEGMENTS):
            files.copy(rendition.mp4.with_suffix(ending))
    claim.finish(
        hls=files.save("master.m3u8", hls.master_playlist([first, *others]).encode()),
        renditions=[video.renditions[0], *(_described(r, files.copy(r.mp4)) for r in others)],
    )


def _described(encoded: encode.Encoded, stored: str) -> Rendition:
    mp4, film = encoded
    return {
        "name": mp4.stem,
        "width": round(film.width),
        "height": round(film.height),
        "bitrate": round(8 * mp4.stat().st_size / (film.whole_duration or 1)),
        "mp4": stored,
    }


def _refuse(claim: jobs.Claim, video: Video, reason: str) -> None:
    """No later attempt could do better, so the upload would only fill the disk."""
    with suppress(jobs.ClaimLost):
        claim.finish(processing=Processing.FAILED, reason=reason, original="", size=0)
        default_storage.delete(str(video.original))


@contextmanager
def _scratch(video: Video) -> Iterator[Path]:
    # Named after the video, so that a retry clears what a killed worker left.
    prefix, parent = f"{video.public_id}-", settings.FILE_UPLOAD_TEMP_DIR
    for leftover in Path(parent).glob(f"{prefix}*"):
        shutil.rmtree(leftover, ignore_errors=True)
    with tempfile.TemporaryDirectory("", prefix, parent, ignore_cleanup_errors=True) as folder:
        yield Path(folder)
