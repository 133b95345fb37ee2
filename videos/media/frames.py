"""Makes a poster and a storyboard from the frames that were sampled while a film was encoded."""

import io
import math
from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

from PIL import Image, ImageFilter, ImageStat

from videos.media import ffmpeg

MOST_TILES, COLUMNS, TILE_BOX = 100, 10, (160, 160)
MOST_CANDIDATES, JUDGED_BOX = 24, (320, 320)
LAPLACIAN = ImageFilter.Kernel((3, 3), [0, 1, 0, 1, -4, 1, 0, 1, 0], scale=1, offset=128)


class Layout(TypedDict):
    """Tile n shows second n * interval. Tiles run left to right, then down."""

    interval: float
    count: int
    columns: int
    width: int
    height: int


def best_frame(samples: Sequence[Path]) -> bytes:
    """The sharpest one that is neither dark nor washed out."""
    return max(samples[:: math.ceil(len(samples) / MOST_CANDIDATES)], key=_appeal).read_bytes()


def frame_at(mp4: Path, seconds: float) -> bytes:
    """A PNG, or nothing past the last frame."""
    picture = ["-frames:v", "1", "-c:v", "png", "-compression_level", "0", "-f", "image2pipe", "-"]
    arguments = ["-ss", f"{seconds:.3f}", *ffmpeg.reading(mp4), *picture]
    return ffmpeg.run("ffmpeg", arguments, seconds=60).output


def storyboard(samples: Sequence[Path], interval: float) -> tuple[bytes, Layout]:
    step = math.ceil(len(samples) / MOST_TILES)
    tiles = [_shrunk(sample, TILE_BOX) for sample in samples[::step]]
    (width, height), columns = tiles[0].size, min(COLUMNS, len(tiles))
    sheet = Image.new("RGB", (width * columns, height * math.ceil(len(tiles) / columns)))
    for number, tile in enumerate(tiles):
        sheet.paste(tile, (number % columns * width, number // columns * height))
    sheet.save(jpeg := io.BytesIO(), "JPEG", quality=75)
    return jpeg.getvalue(), Layout(
        interval=interval * step, count=len(tiles), columns=columns, width=width, height=height
    )


def _appeal(sample: Path) -> float:
    grey = _shrunk(sample, JUDGED_BOX).convert("L")
    brightness = ImageStat.Stat(grey).mean[0]
    exposure = min(1, min(brightness, 255 - brightness) / 64) ** 2
    edges = grey.filter(LAPLACIAN)
    if min(edges.size) > 2:  # the filter leaves the border as it was
        edges = edges.crop((1, 1, edges.width - 1, edges.height - 1))
    return exposure * (1 + ImageStat.Stat(edges).stddev[0])


def _shrunk(sample: Path, box: tuple[int, int]) -> Image.Image:
    with Image.open(sample) as image:
        image.thumbnail(box, reducing_gap=1)
        return image.convert("RGB")
