"""Brings every video's sound to one loudness, by a single gain that keeps its dynamics."""

from pathlib import Path

from videos.media import ffmpeg

TARGET_LUFS = -16
SILENCE_LUFS = -70  # also what the meter says of anything under 0.4 s
MOST_GAIN_DB = 20  # more would turn a quiet room's hiss into a roar
STEREO = "aresample=48000:async=1:first_pts=0,aformat=channel_layouts=stereo"
METER = "ebur128=metadata=1,ametadata=print:key=lavfi.r128.I:file=-"
LIMITER = "alimiter=limit=0.84:level=false"  # -1.5 dB, which leaves room for AAC's overshoot


def levelling_filters(source: Path, stream: int, longest: int, watch: ffmpeg.Watcher) -> str:
    sound = ["-map", f"0:{stream}", "-af", f"{STEREO},{METER}", "-t", str(longest)]
    arguments = [*ffmpeg.reading(source), *sound, "-f", "null", "-"]
    readings = ffmpeg.run("ffmpeg", arguments, seconds=60 + longest, watch=lambda _: watch(0))
    loudness = float(readings.output.rpartition(b"=")[2] or SILENCE_LUFS)
    gain = min(TARGET_LUFS - loudness, MOST_GAIN_DB) if loudness > SILENCE_LUFS else 0
    return f"{STEREO},volume={gain:.1f}dB,{LIMITER}"
