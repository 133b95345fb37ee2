"""Packs finished MP4s for HTTP Live Streaming, without encoding them again."""

import math
import re
from collections.abc import Iterable
from pathlib import Path

from videos.media import ffmpeg
from videos.media.encode import KEYFRAME_SECONDS, Encoded

PLAYLIST, SEGMENTS = ".m3u8", ".m4s"
SEGMENT = re.compile(r"#EXTINF:([\d.]+),\s+#EXT-X-BYTERANGE:(\d+)")


def package(mp4: Path) -> None:
    """Write a playlist beside `mp4`, and one file that holds all its segments."""
    options = [
        *("-c", "copy", "-f", "hls", "-hls_time", str(KEYFRAME_SECONDS)),
        *("-hls_playlist_type", "vod", "-hls_segment_type", "fmp4"),
        *("-hls_flags", "single_file+independent_segments"),
        *("-hls_segment_filename", str(mp4.with_suffix(SEGMENTS))),
    ]
    playlist = mp4.with_suffix(PLAYLIST)
    ffmpeg.run("ffmpeg", [*ffmpeg.reading(mp4), *options, str(playlist)], seconds=600)
    # ffmpeg rounds a film under half a second down to 0, which players refuse.
    playlist.write_text(playlist.read_text().replace("TARGETDURATION:0", "TARGETDURATION:1"))


def master_playlist(renditions: Iterable[Encoded]) -> str:
    """Players start with the first rendition, and move once they know their connection."""
    lines = ["#EXTM3U", "#EXT-X-VERSION:7", "#EXT-X-INDEPENDENT-SEGMENTS"]
    for mp4, film in renditions:
        playlist = mp4.with_suffix(PLAYLIST)
        segments = SEGMENT.findall(playlist.read_text())
        peak = max(8 * int(size) / max(float(seconds), 1) for seconds, size in segments)
        sound = "" if film.audio_stream is None else ",mp4a.40.2"
        lines += [
            f"#EXT-X-STREAM-INF:BANDWIDTH={math.ceil(peak)},"
            f"RESOLUTION={film.width:.0f}x{film.height:.0f},"
            f'CODECS="avc1.6400{film.level:02x}{sound}"',
            playlist.name,
        ]
    return "\n".join(lines) + "\n"
