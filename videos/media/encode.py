"""Turns any film into an MP4 that plays everywhere, starts at once and can be seeked."""

import logging
from collections.abc import Callable
from functools import cache
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _

from videos.media import ffmpeg
from videos.media.ffmpeg import BadMedia
from videos.media.probe import Film, probe

logger = logging.getLogger(__name__)

SHORT_SIDE, LONG_SIDE = 720, 1280
TONE_MAP = (
    "zscale=transfer=linear:npl=100,format=gbrpf32le,zscale=primaries=bt709,"
    "tonemap=hable:desat=0,zscale=transfer=bt709:matrix=bt709:range=limited"
)
OUTPUT = [
    *("-c:v", "libx264", "-preset", "veryfast", "-crf", "22", "-fpsmax", "60"),
    *("-force_key_frames", "expr:gte(t,n_forced*2)"),
    *("-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709"),
    *("-color_range", "tv", "-c:a", "aac", "-b:a", "128k", "-ac", "2", "-ar", "48000"),
    # Phones write their place and make into the metadata.
    *("-map_metadata", "-1", "-map_chapters", "-1", "-movflags", "+faststart", "-f", "mp4"),
]


def encode(source: Path, target: Path, heartbeat: Callable[[], None]) -> Film:
    """Write `target` and describe it."""
    film = probe(source)
    streams = ["-map", f"0:{film.video_stream}"]
    if film.audio_stream is not None:
        streams += ["-map", f"0:{film.audio_stream}"]
    # A file may understate its length. Stopping just past the limit lets the probe refuse it.
    longest = settings.MAX_VIDEO_SECONDS + 1
    arguments = [*ffmpeg.reading(source), *streams, "-vf", _filters(film), "-t", str(longest)]
    try:
        seconds = 120 + 30 * (film.duration or longest)
        ffmpeg.run(
            "ffmpeg", [*arguments, *OUTPUT, str(target)], seconds=seconds, heartbeat=heartbeat
        )
    except ffmpeg.ToolFailed as error:
        logger.warning("ffmpeg could not convert an upload: %s", error)
        raise BadMedia(_("The video could not be converted. The file may be damaged.")) from None

    result = probe(target)
    if film.duration and (result.duration or 0) < 0.9 * film.duration - 1:
        raise BadMedia(_("The file is cut short: part of the video is missing."))
    return result


def telling_frame(mp4: Path, film: Film) -> bytes:
    """A PNG of the most typical frame a little way in, past any fade from black."""
    length = film.duration or 0
    start = min(length / 3, 3) if length > 1 else 0
    arguments = ["-ss", f"{start:.3f}", *ffmpeg.reading(mp4), "-vf", "thumbnail=24"]
    picture = ["-frames:v", "1", "-c:v", "png", "-compression_level", "0", "-f", "image2pipe", "-"]
    # A screen recording may hold one frame for its whole length, with none after `start`.
    return ffmpeg.run("ffmpeg", arguments + picture, seconds=60) or ffmpeg.run(
        "ffmpeg", ffmpeg.reading(mp4) + picture, seconds=60
    )


def _filters(film: Film) -> str:
    sides = (film.width, film.height)
    shrink = min(1, SHORT_SIDE / min(sides), LONG_SIDE / max(sides))
    width, height = (max(2, round(side * shrink) // 2 * 2) for side in sides)
    steps = ["bwdif=mode=send_frame"] if film.interlaced else []
    if film.hdr and _can_tone_map():
        steps += [f"scale={width}:{height}", TONE_MAP]
    else:
        steps += [f"scale={width}:{height}:out_range=tv:out_color_matrix=bt709"]
    return ",".join([*steps, "setsar=1", "format=yuv420p"])


@cache
def _can_tone_map() -> bool:
    found = b" zscale " in ffmpeg.run("ffmpeg", ["-filters"], seconds=20)
    if not found:
        logger.warning("This ffmpeg has no zscale filter, so HDR uploads will look washed out.")
    return found
