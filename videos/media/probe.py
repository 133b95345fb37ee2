"""Finds out what a file holds, and refuses what cannot become a video."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import orjson
from django.conf import settings
from django.utils.translation import gettext as _
from PIL import Image

from videos.media import ffmpeg
from videos.media.covers import FORMATS
from videos.media.ffmpeg import BadMedia

LONGEST_SIDE = 8192
USUAL_RATE, HIGHEST_RATE = Fraction(30), Fraction(60)
EXTENSIONS = {"mov": "mp4", "matroska": "mkv", "mpegts": "ts", "mpeg": "mpg", "asf": "wmv"}
HDR_TRANSFERS = ("smpte2084", "arib-std-b67")
STILL_IMAGE_BRANDS = ("heic", "heix", "mif1", "avif")


@dataclass(frozen=True)
class Film:
    video_stream: int
    audio_stream: int | None
    width: float  # as shown: rotated, and in square pixels
    height: float
    duration: float | None  # browsers' recordings state none
    whole_duration: float | None  # with sound that outlasts the picture
    rate: Fraction  # frames a second, were they evenly spaced
    extension: str
    level: int
    states_matrix: bool
    is_ordinary: bool  # 8-bit 4:2:0 BT.709 in H.264 or HEVC, as most phones record
    hdr: bool
    interlaced: bool


def probe(path: Path) -> Film:
    arguments = ["-show_streams", "-show_format", "-of", "json", *ffmpeg.reading(path)]
    try:
        report = orjson.loads(ffmpeg.run("ffprobe", arguments, seconds=20).output)
    except (ffmpeg.ToolFailed, orjson.JSONDecodeError) as error:
        raise BadMedia(_why_unreadable(path, str(error))) from None

    video, audio = _main_stream(report, "video"), _main_stream(report, "audio")
    if video is None and audio is not None:
        raise BadMedia(_("This file has sound but no picture."))
    brand = report["format"].get("tags", {}).get("major_brand")
    if video is None or not video.get("width") or brand in STILL_IMAGE_BRANDS:
        raise BadMedia(_why_unreadable(path))

    width, height = _shown_size(video)
    if max(video["width"], video["height"]) > LONGEST_SIDE:
        message = _("The picture is larger than %(side)s pixels on a side.")
        raise BadMedia(message % {"side": LONGEST_SIDE})
    whole_duration = float(report["format"].get("duration") or 0) or None
    duration = float(video.get("duration") or 0) or whole_duration
    if duration and duration > settings.MAX_VIDEO_SECONDS + 0.5:
        raise BadMedia(too_long_message())
    container = report["format"]["format_name"].partition(",")[0]
    return Film(
        video_stream=video["index"],
        audio_stream=audio["index"] if audio else None,
        width=width,
        height=height,
        duration=duration,
        whole_duration=whole_duration,
        rate=_even_rate(video),
        extension=EXTENSIONS.get(container, container),
        level=video.get("level", 0),
        states_matrix="color_space" in video,
        is_ordinary=video["codec_name"] in ("h264", "hevc")
        and video.get("pix_fmt") in ("yuv420p", "yuvj420p")
        and all(video.get(f"color_{tag}") == "bt709" for tag in ("space", "transfer", "primaries")),
        hdr=video.get("color_transfer") in HDR_TRANSFERS,
        interlaced=video.get("field_order") in ("tt", "bb", "tb", "bt"),
    )


def too_long_message() -> str:
    message = _("The video is longer than the limit of %(minutes)g minutes.")
    return message % {"minutes": round(settings.MAX_VIDEO_SECONDS / 60, 2)}


def cut_short_message() -> str:
    return _("The file is cut short: part of the video is missing.")


def _why_unreadable(path: Path, complaints: str = "") -> str:
    with suppress(OSError, Image.DecompressionBombError), Image.open(path, formats=FORMATS):
        return _("This file is a photo, not a video.")
    if "moov atom not found" in complaints:
        return cut_short_message()
    return _("This file is not a video, or it is damaged. MP4, MOV and WebM all work.")


def _even_rate(video: dict[str, Any]) -> Fraction:
    """The rate that shows every frame, if a screen can. A variable rate is stated badly."""
    finest, average = (
        Fraction(0 if video[name].endswith("/0") else video[name])
        for name in ("r_frame_rate", "avg_frame_rate")
    )
    if not average:
        return finest if USUAL_RATE * 0.75 < finest <= HIGHEST_RATE else USUAL_RATE
    if average <= finest * 1.05 and 1 <= finest <= HIGHEST_RATE:
        return finest
    return min(max(average, USUAL_RATE), HIGHEST_RATE)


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
