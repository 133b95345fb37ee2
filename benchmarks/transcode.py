"""Converts 15 s of 1080p phone video, beside the default settings of Loops and of MediaCMS.

BENCH_FILM names the clip to loop. Without it, a generated one stands in.
"""

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.core.files import File

from accounts.models import User
from videos.models import Job, Video
from videos.processing import process
from videos.revisions import Draft
from videos.uploads import upload_video

SECONDS = 15
MEDIACMS_HEIGHTS = (144, 240, 360, 480, 720, 1080)
FFMPEG = ["ffmpeg", "-nostdin", "-y", "-v", "error"]
GENERATED = "testsrc2=1920x1080:30:d=1.5,noise=alls=6:allf=t"


def run() -> dict[str, Any]:
    owner = User.objects.create(username="transcode-benchmark")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        source = _source(folder)

        def upload_and_make_playable() -> None:
            with source.open("rb") as file:
                video = upload_video(owner=owner, file=File(file), draft=Draft(title="Benchmark"))
            assert process(video.pk, Job.Step.PLAYABLE)

        playable = _timed(upload_and_make_playable)
        video = Video.objects.get(owner=owner)
        rest = _timed(lambda: process(video.pk, Job.Step.RENDITIONS))
        video.refresh_from_db()
        assert video.hls
        everything = {clock: playable[clock] + rest[clock] for clock in playable}

        ours, theirs = Path(video.mp4.path), folder / "loops.mp4"
        loops = _timed(lambda: _pass(source, 720, "slow", theirs))
        six = _timed(lambda: _six_passes(source, folder))
        our_ssim, their_ssim = _ssim(source, ours, theirs)
        return {
            "film": Path(os.environ.get("BENCH_FILM", "generated")).name,
            "renditions": [rendition["name"] for rendition in video.renditions],
            "playable": _compared(playable, loops, "one slow pass"),
            "all renditions": _compared(everything, six, "six medium passes"),
            "720p SSIM": {"Clipwell": our_ssim, "one slow pass": their_ssim},
            "720p size, to one slow pass": round(ours.stat().st_size / theirs.stat().st_size, 3),
        }


def _source(folder: Path) -> Path:
    if not (clip := os.environ.get("BENCH_FILM")):
        clip = str(folder / "generated.mp4")
        encoding = ["-preset", "superfast", "-b:v", "20M", "-pix_fmt", "yuv420p"]
        subprocess.run([*FFMPEG, "-f", "lavfi", "-i", GENERATED, *encoding, clip], check=True)
    looped = ["-stream_loop", "-1", "-i", clip, "-t", str(SECONDS), "-c", "copy"]
    subprocess.run([*FFMPEG, *looped, folder / "source.mp4"], check=True)
    return folder / "source.mp4"


def _scaled(source: Path, short_side: int) -> list[str]:
    scale = f"scale={short_side}:{short_side}:force_original_aspect_ratio=increase"
    scale += ":force_divisible_by=2:out_range=tv"
    return [*FFMPEG, "-i", str(source), "-vf", scale, "-pix_fmt", "yuv420p"]


def _pass(source: Path, short_side: int, preset: str, target: Path) -> None:
    x264 = ["-c:v", "libx264", "-preset", preset, "-crf", "23", "-movflags", "+faststart"]
    subprocess.run([*_scaled(source, short_side), *x264, target], check=True)


def _six_passes(source: Path, folder: Path) -> None:
    for height in MEDIACMS_HEIGHTS:
        _pass(source, height, "medium", folder / f"{height}.mp4")


def _ssim(source: Path, ours: Path, theirs: Path) -> list[float]:
    """Of each file against the source at 720p, frame for frame."""
    raw = [*_scaled(source, 720), "-an", "-f", "yuv4mpegpipe", "-"]
    numbered = "settb=1/30,setpts=N"
    graph = f"[0:v]{numbered},split[a][b];[1:v]{numbered}[c];[2:v]{numbered}[d];"
    graph += "[c][a]ssim@ours;[d][b]ssim@theirs"
    inputs = ["-i", "-", "-i", str(ours), "-i", str(theirs)]
    compare = ["ffmpeg", *inputs, "-lavfi", graph, "-an", "-f", "null", "-"]
    with subprocess.Popen(raw, stdout=subprocess.PIPE) as reference:
        log = subprocess.run(
            compare, stdin=reference.stdout, capture_output=True, check=True
        ).stderr
    scores = dict(re.findall(r"(ours|theirs) @ .*All:([\d.]+)", log.decode()))
    return [float(scores["ours"]), float(scores["theirs"])]


def _timed(work: Callable[[], object]) -> dict[str, float]:
    started, used = time.perf_counter(), sum(os.times()[:4])
    work()
    return {"seconds": time.perf_counter() - started, "CPU seconds": sum(os.times()[:4]) - used}


def _compared(ours: dict[str, float], theirs: dict[str, float], name: str) -> dict[str, Any]:
    return {
        clock: {
            "Clipwell": round(ours[clock], 2),
            name: round(theirs[clock], 2),
            "ratio": round(ours[clock] / theirs[clock], 3),
        }
        for clock in ours
    }
