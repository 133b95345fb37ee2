import json
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from operations.demo.clips import CLIPS, Clip, render, render_stand_in

ONE_PER_TOPIC = {clip.topic: clip for clip in CLIPS}


def assert_portrait_h264(video: Path, seconds: int) -> None:
    probe = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", str(video)]
    (stream,) = json.loads(subprocess.check_output(probe))["streams"]
    assert (stream["codec_name"], stream["pix_fmt"]) == ("h264", "yuv420p")
    assert (stream["color_space"], stream["color_range"]) == ("bt709", "tv")
    assert (stream["width"], stream["height"], float(stream["duration"])) == (540, 960, seconds)
    assert video.read_bytes().index(b"moov") < video.read_bytes().index(b"mdat")


def test_there_are_twelve_distinct_clips_in_each_of_six_topics() -> None:
    assert list(Counter(clip.topic for clip in CLIPS).values()) == [12] * 6
    assert len({clip.title for clip in CLIPS}) == 72
    assert len({(clip.topic, clip.palette) for clip in CLIPS}) == 72


@pytest.mark.parametrize("clip", ONE_PER_TOPIC.values(), ids=list(ONE_PER_TOPIC))
def test_a_clip_moves_and_loops(clip: Clip, tmp_path: Path) -> None:
    video = tmp_path / "clip.mp4"
    render(clip, video, tmp_path / "cover.jpg")
    assert_portrait_h264(video, seconds=4)
    decode = ["ffmpeg", "-v", "error", "-i", str(video), "-s", "90x160", "-pix_fmt", "gray"]
    pixels = subprocess.check_output([*decode, "-f", "rawvideo", "-"])
    frames = np.frombuffer(pixels, np.uint8).reshape(96, -1).astype(int)
    change_since_start = (abs(frames - frames[0]) > 8).mean(axis=1)
    assert change_since_start.max() > 0.01
    assert change_since_start[-1] < change_since_start.max() / 2


def test_two_covers_of_a_topic_differ(tmp_path: Path) -> None:
    covers = []
    for clip in CLIPS[12:14]:
        render(clip, tmp_path / "clip.mp4", tmp_path / "cover.jpg")
        with Image.open(tmp_path / "cover.jpg") as cover:
            covers.append(np.asarray(cover, int))
    assert abs(covers[0] - covers[1]).mean() > 20


def test_the_stand_in_is_a_short_clip_with_a_cover(tmp_path: Path) -> None:
    render_stand_in(tmp_path / "clip.mp4", tmp_path / "cover.jpg")
    assert_portrait_h264(tmp_path / "clip.mp4", seconds=2)
    with Image.open(tmp_path / "cover.jpg") as cover:
        assert (cover.format, cover.size) == ("JPEG", (540, 960))
