"""A scene, built from back to front, and the sky, land and water that the topics share."""

from math import cos, pi, sin, tau
from zlib import crc32

import numpy as np
from PIL import Image

from .catalog import Clip
from .paint import (
    ACROSS,
    HEIGHT,
    WIDTH,
    Array,
    Layer,
    Sprite,
    below,
    box,
    glow,
    gradient,
    grid,
    mix,
    noise,
    oval,
    ribbon,
    shaded,
    shape,
)
from .palettes import Palette

LAMPLIGHT = np.array([255.0, 208, 120])


class Scene:
    def __init__(self, clip: Clip) -> None:
        self.details = clip.details
        self.colours = Palette.named(clip.palette)
        self.rng = np.random.default_rng(crc32(clip.title.encode()))
        self.side = int(self.rng.choice([-1, 1]))  # the subject leans one way, the sun the other
        self.layers: list[Layer] = []

    def add(self, *layers: Layer) -> None:
        self.layers += layers

    def aside(self, near: float, far: float) -> float:
        return WIDTH / 2 + self.side * (near + (far - near) * self.rng.random())

    def sky(self, horizon: float, *colours: Array) -> None:
        c, rng = self.colours, self.rng
        backdrop = gradient((WIDTH, int(horizon)), *(colours or (c.zenith, c.sky, c.horizon)))
        self.add(Sprite(backdrop.convert("RGBA"), 0, 0))
        if c.zenith.mean() < 35:
            stars = rng.random((170, 3)) ** (1, 1.4, 4) * (WIDTH, horizon, 1.3) + (0, 0, 0.4)
            self.add(shape([oval(x, y, r, r) for x, y, r in stars], c.light, c.horizon))
        x, y, radius = self.aside(-130, -40), horizon * rng.uniform(0.3, 0.46), rng.uniform(48, 88)
        if "a low sun" in self.details:
            y, radius = horizon - radius * 0.9, radius * 1.5
        if {"a low sun", "a high sun", "a full moon"} & set(self.details):
            disc = shape([oval(x, y, radius, radius)], c.light, mix(c.light, c.horizon, 0.25))
            self.add(glow(x, y, radius * 4, mix(c.horizon, c.light, 0.4), 0.9), disc)
        if "a crescent moon" in self.details:
            u, v = grid(50)
            lit = np.minimum(1 - np.hypot(u, v), np.hypot(u - 0.4, v + 0.25) - 0.88) * 50
            self.add(glow(x, y - 50, 170, c.horizon, 0.4), shaded(c.light, lit, x - 50, y - 100))
        if "a comet" in self.details:
            x, y = self.aside(-170, -90), rng.uniform(150, 200)
            tail = [(x - 2, y - 2), (x + 120, y - 90), (x + 2, y + 3)]
            self.add(shape([tail, oval(x, y, 3, 3)], c.sky, c.light), glow(x, y, 26, c.light, 0.7))
        for row in range(3 * ("clouds" in self.details)):
            x, y = (90, 440, 190)[row] + rng.uniform(-60, 60), horizon * (0.27 + row * 0.17)
            sizes = rng.uniform(46, 62, 5) - (26, 13, 0, 13, 26)
            puffs = [oval(x + (i - 2) * 36, y, r, r * 0.8, pi) for i, r in enumerate(sizes)]
            self.add(shape(puffs, c.light, c.horizon, opacity=0.75).swaying(16, 0, row / 5))

    def skyline(self, level: float, relief: float, roughness: float = 0.48) -> Array:
        octaves = [noise(self.rng, (len(ACROSS), 1), (4 << i, 1))[0] for i in range(5)]
        return np.asarray(level + relief * np.dot(roughness ** np.arange(5), octaves))

    def ridges(self, top: int, bottom: int, count: int, relief: int, wooded: bool) -> None:
        """Ranges that darken as they come closer, each fading into mist at its foot."""
        step = (bottom - top) / count
        for row in range(count):
            near = (row + 1) / count
            line = self.skyline(top + row * step, relief, 0.48 if relief > 30 else 0.2)
            land = [below(line, min(bottom, top + (row + 1) * step + relief * 1.6))]
            if wooded and near > 0.5:
                spots = self.rng.integers(len(ACROSS), size=int(80 - 50 * near))
                heights = self.rng.uniform(50, 115, len(ACROSS)) * near**2
                land += [pine(ACROSS[i], line[i] + 8, heights[i]) for i in spots]
            tone = self.colours.haze(0.1 + 0.85 * near * bottom / HEIGHT)
            mist = mix(tone, self.colours.horizon, 0.85 * (1 - near))
            self.add(shape(land, tone, tone, mist).swaying(26 * near - 26 / count))

    def peak(self, foot: int) -> None:
        c, x, top = self.colours, self.aside(10, 90), foot - self.rng.uniform(340, 420)
        to_summit = np.minimum(abs(ACROSS - x), abs(ACROSS - x + self.side * 200) + 110)
        slopes = self.skyline(top, 20, 0.65) + 1.25 * to_summit
        summit = int(slopes.argmin())
        top = int(slopes[summit])
        xs, ys = np.arange(WIDTH, dtype=np.float32), np.arange(top, foot, dtype=np.float32)[:, None]
        crest = ACROSS[summit] + noise(self.rng, (1, len(ys)), (1, 14)) * (ys - top) ** 0.6
        shadow = ((xs - crest) * self.side).clip(0, 1)[..., None]
        snow = (np.interp(xs, ACROSS, self.skyline(top + 190, 22, 0.95)) - ys).clip(0, 1)[..., None]
        lit = mix(c.haze(0.4), c.light, snow)
        dark = mix(c.haze(0.62), mix(c.haze(0.5), c.light, 0.4), snow)
        mist = np.linspace(0, 0.95, len(ys))[:, None, None] ** 3
        colour = mix(mix(lit, dark, shadow), c.horizon, mist)
        self.add(shaded(colour, ys - np.interp(xs, ACROSS, slopes), 0, top))

    def water(self, level: int, chop: float = 16) -> None:
        """Mirrors whatever is above the waterline, through ripples that grow towards the viewer."""
        depth = HEIGHT - level
        rows = np.arange(depth, dtype=np.float32)[:, None]
        perspective = (np.sqrt(rows[:, 0] / depth) * (depth * 3 - 1)).astype(int)
        swell = [noise(self.rng, (WIDTH, depth * 3), (9, 110))[perspective] for _ in range(2)]
        swell = [ripples * chop * (0.2 + rows / depth) for ripples in swell]
        columns = np.arange(WIDTH, dtype=np.int32)
        deep = gradient((WIDTH, depth), self.colours.sky, self.colours.zenith, self.colours.ink)
        tint = shaded(np.asarray(deep), (0.25 + 0.35 * rows / depth).repeat(WIDTH, 1), 0, level)

        def reflect(frame: Image.Image, phase: float) -> None:
            above = np.frombuffer(frame.crop((0, 0, WIDTH, level)).tobytes(), np.uint32)
            angle = 2 * tau * phase
            source = level - rows + swell[0] * cos(angle) + swell[1] * sin(angle)
            mirrored = above.take(source.clip(0, level - 1).astype(np.int32) * WIDTH + columns)
            frame.paste(Image.frombuffer(frame.mode, (WIDTH, depth), mirrored), (0, level))

        self.add(reflect, tint)

    def foreground(self) -> None:
        c, rng = self.colours, self.rng
        if "a tent" in self.details:
            x, y = self.aside(-70, -20), 880
            self.add(glow(x, y - 20, 190, LAMPLIGHT, 0.5))
            side = [(x - 75, y), (x - 25, y - 78), (x + 45, y - 72), (x + 95, y - 4)]
            front, door = [*side[:2], (x + 22, y)], [(x - 42, y), (x - 25, y - 56), (x - 10, y)]
            for panel, shade in ((side, (1, 0.6, 0.4)), (front, 1), (door, (0.6, 0.3, 0.2))):
                self.add(shape([panel], LAMPLIGHT * shade))
        if "birds" in self.details:
            wings = np.array([(-14, -5), (-6, -6), (0, -1), (6, -6), (14, -5), (5, -3), (0, 3)])
            for spot in rng.normal((self.aside(60, 120), 190), (55, 35), (5, 2)):
                bird = shape([np.vstack([wings, (-5, -3)]) * rng.uniform(0.8, 1.4) + spot], c.ink)
                self.add(bird.swaying(18, 7, rng.random()))
        if "falling snow" in self.details:
            flakes = [shape([oval(0, 0, r, r)], c.light, opacity=0.8) for r in (1.3, 2, 3)]
            self._fall(flakes, laps=1, flutter=14)
        if "rain" in self.details:
            streaks = [shape([box(0, 0, 1, n)], c.sky, c.light, opacity=0.5) for n in (22, 38)]
            self._fall(streaks, laps=4, flutter=0)

    def _fall(self, drops: list[Sprite], laps: int, flutter: float) -> None:
        starts = self.rng.random((130, 2)).tolist()

        def fall(frame: Image.Image, phase: float) -> None:
            for index, (x, y) in enumerate(starts):
                drift = flutter * sin(tau * phase + index)
                fallen = (y + laps * phase) % 1 * (HEIGHT + 40) - 40
                drops[index % len(drops)].draw(frame, x * WIDTH + drift, fallen)

        self.add(fall)


def pine(x: float, ground: float, height: float) -> Array:
    tiers = np.linspace(0, 1, 6 + int(height / 40)).repeat(2)[1:]
    reach = tiers * np.resize([0.1, 0.22], len(tiers))
    right = np.vstack([np.column_stack([reach, tiers * 0.92 - 1]), (0.015, 0.1)])
    return np.asarray(ribbon(right, right * (-1, 1)) * height + (x, ground))
