"""Finds out what a file holds, and refuses what cannot become a video."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson
from django.conf import settings
from django.utils.translation import gettext as _

from videos.media import ffmpeg
from videos.media.ffmpeg import BadMedia

LONGEST_SIDE = 8192
HDR_TRANSFERS = ("smpte2084", "arib-std-b67")
STILL_IMAGE_BRANDS = ("heic", "heix", "mif1", "avif")


@dataclass(frozen=True)
class Film:
    video_stream: int
    audio_stream: int | None
    width: float  # as shown: rotated, and in square pixels
    height: float
    duration: float | None  # browsers' recordings state none
    hdr: bool
    interlaced: bool


def probe(path: Path) -> Film:
    not_a_video = _("This file is not a video, or it is damaged. MP4, MOV and WebM all work.")
    arguments = ["-show_streams", "-show_format", "-of", "json", *ffmpeg.reading(path)]
    try:
        report = orjson.loads(ffmpeg.run("ffprobe", arguments, seconds=20))
    except (ffmpeg.ToolFailed, orjson.JSONDecodeError):
        raise BadMedia(not_a_video) from None

    video, audio = _main_stream(report, "video"), _main_stream(report, "audio")
    if video is None and audio is not None:
        raise BadMedia(_("This file has sound but no picture."))
    brand = report["format"].get("tags", {}).get("major_brand")
    if video is None or not video.get("width") or brand in STILL_IMAGE_BRANDS:
        raise BadMedia(not_a_video)

    width, height = _shown_size(video)
    if max(video["width"], video["height"]) > LONGEST_SIDE:
        message = _("The picture is larger than %(side)s pixels on a side.")
        raise BadMedia(message % {"side": LONGEST_SIDE})
    duration = float(video.get("duration") or report["format"].get("duration") or 0) or None
    if duration and duration > settings.MAX_VIDEO_SECONDS + 0.5:
        message = _("The video is longer than the limit of %(minutes)g minutes.")
        raise BadMedia(message % {"minutes": round(settings.MAX_VIDEO_SECONDS / 60, 2)})
    return Film(
        video_stream=video["index"],
        audio_stream=audio["index"] if audio else None,
        width=width,
        height=height,
        duration=duration,
        hdr=video.get("color_transfer") in HDR_TRANSFERS,
        interlaced=video.get("field_order") in ("tt", "bb", "tb", "bt"),
    )


def _main_stream(report: dict[str, Any], kind: str) -> dict[str, Any] | None:
    streams = [
        stream
        for stream in report.get("streams", [])
        if stream.get("codec_type") == kind
        and stream.get("codec_name")
        and not stream["disposition"]["attached_pic"]
    ]
    return max(streams, key=lambda stream: stream["disposition"]["default"], default=None)


def _shown_size(video: dict[str, Any]) -> tuple[float, float]:
    across, down = (int(part) for part in video.get("sample_aspect_ratio", "1:1").split(":"))
    width, height = video["width"] * (across / down if across and down else 1), video["height"]
    rotation = sum(data.get("rotation", 0) for data in video.get("side_data_list", []))
    return (height, width) if round(rotation) % 180 == 90 else (width, height)
