"""Turns any film into MP4s that play everywhere, start at once and can be seeked."""

import logging
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.utils.translation import gettext as _

from videos.media import ffmpeg, loudness
from videos.media.ffmpeg import BadMedia, GaveUp, Watcher
from videos.media.frames import MOST_TILES
from videos.media.probe import Film, cut_short_message, probe

logger = logging.getLogger(__name__)

Size = tuple[int, int]

FIRST_BOX, OTHER_BOXES = (720, 1280), [(360, 640), (1080, 1920)]  # the short side, and the long
WORTHWHILE_STEP = 1.2  # a rendition nearer than this to the first would look the same
KEYFRAME_SECONDS = 4
PEAK_BITS_PER_PIXEL, LOWEST_PEAK = 6, 1_000_000  # a second: 5.5 Mbit/s at 720p
TONE_MAP = (
    "zscale=transfer=linear:npl=100,format=gbrpf32le,zscale=primaries=bt709,"
    "tonemap=hable:desat=0,zscale=transfer=bt709:matrix=bt709:range=limited"
)
# The preset leaves out the macroblock tree, which saves many bits in little time.
X264 = ["-preset", "superfast", "-crf", "22.5", "-x264-params", "mbtree=1:rc-lookahead=20"]
MP4 = [
    *("-c:v", "libx264", *X264, "-force_key_frames", f"expr:gte(t,n_forced*{KEYFRAME_SECONDS})"),
    *("-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709"),
    # Phones write their place and make into the metadata.
    *("-color_range", "tv", "-map_metadata", "-1", "-map_chapters", "-1"),
    *("-movflags", "+faststart", "-f", "mp4"),
]
# Each holds frames of its own, so more would let a large machine overrun the memory limit.
DECODER_THREADS = str(min(8, 1 + (os.cpu_count() or 1)))


class Encoded(NamedTuple):
    mp4: Path
    film: Film


class Samples(NamedTuple):
    """JPEGs of evenly spaced frames."""

    paths: list[Path]
    interval: float


def playable(source: Path, folder: Path, report: Watcher) -> tuple[Encoded, Samples]:
    """Write the first rendition into `folder`. `report` is told the share that is done."""
    film = probe(source)
    size = _fitted(film, FIRST_BOX)
    interval = max(1, math.ceil((film.duration or 0) / MOST_TILES))
    graph = (
        f"{_picture(film)},{_scaled(film, size)},split[{_name(size)}][all];"
        f"[all]fps=1/{interval}:round=up:start_time=0,"
        "scale=in_color_matrix=bt709:out_color_matrix=bt601:out_range=pc,format=yuvj420p[samples]"
    )
    pattern = f"{str(folder).replace('%', '%%')}/sample-%04d.jpg"
    samples = ["-map", "[samples]", "-q:v", "2", *_within_limit(), pattern]
    with _explaining_failure():
        sound = []
        if film.audio_stream is not None:
            level = loudness.levelling_filters(source, film.audio_stream, _longest(), report)
            sound = ["-map", f"0:{film.audio_stream}", "-af", level, "-c:a", "aac", "-b:a", "128k"]
        outputs = [*_output(film, size, folder, sound), *samples]
        complaints = _convert(source, film, ["-filter_complex", graph, *outputs], report)

    first = _checked(folder, size)
    # Stated lengths are often a little off, so a small gap counts only if the file was damaged.
    stated = film.duration or 0
    if stated - (first.film.whole_duration or 0) > (0.2 if complaints else 1 + stated / 10):
        raise BadMedia(cut_short_message())
    return first, Samples(sorted(folder.glob("sample-*.jpg")), interval)


def others(source: Path, first: Encoded, folder: Path, report: Watcher) -> list[Encoded]:
    """Write the remaining renditions from one decode, with the sound of the first."""
    film = replace(probe(source), duration=first.film.duration)
    made = min(_fitted(film, FIRST_BOX))
    sizes = [
        size
        for size in (_fitted(film, box) for box in OTHER_BOXES)
        if max(min(size) / made, made / min(size)) >= WORTHWHILE_STEP
    ]
    if not sizes:
        return []
    graph = f"{_picture(film)},split={len(sizes)}" + "".join(f"[for{_name(s)}]" for s in sizes)
    graph += "".join(f";[for{_name(size)}]{_scaled(film, size)}[{_name(size)}]" for size in sizes)
    arguments = [*ffmpeg.reading(first.mp4), "-filter_complex", graph]
    for size in sizes:
        arguments += _output(film, size, folder, ["-map", "1:a?", "-c:a", "copy"])
    with _explaining_failure():
        _convert(source, film, arguments, report)
    return [_checked(folder, size) for size in sizes]


def _convert(source: Path, film: Film, arguments: list[str], report: Watcher) -> str:
    length = film.duration or _longest()
    return ffmpeg.run(
        "ffmpeg",
        ["-threads", DECODER_THREADS, *ffmpeg.reading(source), *arguments],
        seconds=120 + 30 * length,
        watch=lambda written: report(written / length),
    ).complaints


@contextmanager
def _explaining_failure() -> Iterator[None]:
    try:
        yield
    except ffmpeg.ToolFailed as error:
        logger.warning("ffmpeg could not convert an upload: %s", error)
        raise GaveUp(_("The video could not be converted. The file may be damaged.")) from None


def _checked(folder: Path, size: Size) -> Encoded:
    mp4 = folder / f"{_name(size)}.mp4"
    film = probe(mp4)
    if (film.width, film.height) != size or not film.duration:
        raise ffmpeg.ToolFailed(f"A rendition of {size} came out as {film}.")
    return Encoded(mp4, film)


def _output(film: Film, size: Size, folder: Path, sound: list[str]) -> list[str]:
    peak = max(LOWEST_PEAK, PEAK_BITS_PER_PIXEL * size[0] * size[1])
    rates = ["-r", str(film.rate), "-maxrate", str(peak), "-bufsize", str(2 * peak)]
    target = folder / f"{_name(size)}.mp4"
    return ["-map", f"[{_name(size)}]", *sound, *rates, *_within_limit(), *MP4, str(target)]


def _longest() -> int:
    """A file may understate its length. Stopping just past the limit lets the probe refuse it."""
    return settings.MAX_VIDEO_SECONDS + 1


def _within_limit() -> list[str]:
    return ["-t", str(_longest())]


def _name(size: Size) -> str:
    return f"{min(size)}p"


def _fitted(film: Film, box: Size) -> Size:
    sides = (film.width, film.height)
    shrink = min(1, box[0] / min(sides), box[1] / max(sides))
    width, height = (max(2, round(side * shrink) // 2 * 2) for side in sides)
    return width, height


def _picture(film: Film) -> str:
    return f"[0:{film.video_stream}]" + ("bwdif=mode=send_frame" if film.interlaced else "null")


def _scaled(film: Film, size: Size) -> str:
    scale = "scale={}:{}:flags=bicubic".format(*size)
    if film.hdr and _has_zscale():
        scale += f",{TONE_MAP}"
    elif film.is_ordinary and _has_zscale():  # twice as fast, but it refuses unusual input
        scale = "zscale={}:{}:filter=bicubic:range=limited".format(*size)
    else:
        # Players take an unlabelled HD film for BT.709, where the scaler would assume BT.601.
        hd = not film.states_matrix and min(film.width, film.height) >= 720
        scale += f":in_color_matrix={'bt709' if hd else 'auto'}:out_color_matrix=bt709:out_range=tv"
    return f"{scale},setsar=1,format=yuv420p"


@cache
def _has_zscale() -> bool:
    found = b" zscale " in ffmpeg.run("ffmpeg", ["-filters"], seconds=20).output
    if not found:
        logger.warning("This ffmpeg has no zscale filter, so HDR uploads will look washed out.")
    return found
