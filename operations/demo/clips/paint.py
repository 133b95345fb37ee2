"""Sprites, painted once so that a frame costs only a few pastes, and the shapes to make them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from math import cos, sin, tau
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw

WIDTH, HEIGHT = 540, 960
ACROSS = np.arange(-60.0, WIDTH + 61, 3)  # wider than the frame, so that swaying shows no edge
SUPERSAMPLING = 3

Array = NDArray[Any]
# Draws on a frame, given how far through the loop it is, from 0 to 1.
Layer = Callable[[Image.Image, float], None]


@dataclass(frozen=True)
class Sprite:
    image: Image.Image
    x: int
    y: int
    sway: tuple[float, float] = (0, 0)
    delay: float = 0
    _nudged: dict[tuple[int, int], Image.Image] = field(default_factory=dict)

    def __call__(self, frame: Image.Image, phase: float) -> None:
        angle = tau * (phase + self.delay)
        self.draw(frame, self.sway[0] * sin(angle), self.sway[1] * cos(angle))

    def draw(self, frame: Image.Image, right: float, down: float) -> None:
        # Positions are in thirds of a pixel, because slow movement judders in whole ones.
        (x, thirds_x), (y, thirds_y) = divmod(round(right * 3), 3), divmod(round(down * 3), 3)
        if (thirds_x, thirds_y) not in self._nudged:
            image, (wide, tall) = self.image, self.image.size
            image = Image.blend(image, image.crop((-1, 0, wide - 1, tall)), thirds_x / 3)
            image = Image.blend(image, image.crop((0, -1, wide, tall - 1)), thirds_y / 3)
            self._nudged[thirds_x, thirds_y] = image
        image = self._nudged[thirds_x, thirds_y]
        frame.paste(image, (self.x + x, self.y + y), image)

    def swaying(self, right: float, down: float = 0, delay: float = 0) -> Self:
        return replace(self, sway=(right, down), delay=delay)


def mix(start: Array, end: Array, amount: Any) -> Array:
    return np.asarray(start + (end - start) * amount)


def picture(values: Array) -> Image.Image:
    return Image.fromarray(values.clip(0, 255).astype(np.uint8))


def gradient(size: tuple[int, int], *colours: Array) -> Image.Image:
    rows = np.linspace(0, len(colours) - 1, size[1])
    bands = [np.interp(rows, range(len(colours)), band) for band in np.transpose(colours)]
    return picture(np.stack(bands, -1)[:, None]).resize(size, Image.Resampling.NEAREST)


def shaded(colour: Array, opacity: Array, x: float, y: float) -> Sprite:
    """A sprite from an opacity for each pixel, and either one colour or one for each pixel."""
    image = picture(colour[None, None] if colour.ndim == 1 else colour)
    image = image.resize(opacity.shape[::-1], Image.Resampling.NEAREST)
    image.putalpha(picture(opacity * 255))
    left, top, *_ = visible = image.getbbox() or (0, 0, 1, 1)
    return Sprite(image.crop(visible), round(x) + left, round(y) + top)


def shape(polygons: Sequence[ArrayLike], *colours: Array, opacity: float = 1) -> Sprite:
    """Anti-aliased polygons, filled with colours that run from top to bottom."""
    corners = np.vstack(polygons)
    origin = np.floor(corners.min(0))
    width, height = (int(side) + 2 for side in corners.max(0) - origin)
    mask = Image.new("L", (width * SUPERSAMPLING, height * SUPERSAMPLING))
    pen = ImageDraw.Draw(mask)
    for polygon in polygons:
        pen.polygon(((polygon - origin) * SUPERSAMPLING).ravel().tolist(), round(255 * opacity))
    image = gradient((width, height), *colours)
    image.putalpha(mask.reduce(SUPERSAMPLING))
    return Sprite(image, int(origin[0]), int(origin[1]))


def grid(radius: float) -> tuple[Array, Array]:
    """The x and y of each pixel in a square around a circle, running from -1 to 1."""
    steps = np.linspace(-1, 1, 2 * round(radius), dtype=np.float32)
    return steps[None, :], steps[:, None]


def glow(x: float, y: float, radius: float, colour: Array, strength: float) -> Sprite:
    u, v = grid(radius)
    return shaded(colour, strength * (1 - np.hypot(u, v)).clip(0) ** 2, x - radius, y - radius)


def noise(rng: np.random.Generator, size: tuple[int, int], cells: tuple[int, int]) -> Array:
    coarse = Image.fromarray(rng.uniform(-1, 1, cells[::-1]).astype(np.float32))
    return np.asarray(coarse.resize(size, Image.Resampling.BICUBIC))


def oval(x: float, y: float, wide: float, tall: float, turn: float = tau) -> Array:
    angles = np.linspace(0, turn, 24 + int(wide))
    return np.column_stack([x + wide * np.cos(angles), y - tall * np.sin(angles)])


def box(x: float, y: float, wide: float, tall: float) -> Array:
    return np.array([(x, y), (x + wide, y), (x + wide, y + tall), (x, y + tall)])


def ribbon(one_edge: Array, other_edge: Array) -> Array:
    return np.vstack([one_edge, other_edge[::-1]])


def below(heights: Array, bottom: float) -> Array:
    """The polygon under a line that has a height for each of ACROSS."""
    outline = np.column_stack([ACROSS, np.minimum(heights, bottom)])
    return np.vstack([outline, (ACROSS[-1], bottom), (ACROSS[0], bottom)])
