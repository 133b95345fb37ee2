"""The topics set in nature: the ocean, mountains and the aurora."""

from functools import partial
from math import pi, sin, tau

import numpy as np
from PIL import Image

from .paint import (
    ACROSS,
    HEIGHT,
    WIDTH,
    Array,
    Sprite,
    below,
    box,
    glow,
    mix,
    noise,
    oval,
    picture,
    ribbon,
    shape,
)
from .scenery import LAMPLIGHT, Scene, pine


def ocean(scene: Scene) -> None:
    c, level = scene.colours, int(scene.rng.integers(540, 640))
    scene.sky(level)
    for near in (0.3, 0.55) * ("islands" in scene.details):
        coast = scene.skyline(level + 30, 35) - abs(ACROSS - scene.aside(-60, -20)) * (0.8 - near)
        scene.add(shape([below(coast, level)], c.haze(near + 0.1), c.haze(near)))
    if "a lighthouse" in scene.details:
        _lighthouse(scene, scene.aside(140, 170), level)
    scene.water(level, chop=70)
    if "a sailboat" in scene.details:
        at = np.array([scene.aside(50, 110), level + 95])
        sails = [[(3, -22), (3, -215), (48, -125), (82, -26)], [(-4, -22), (-4, -185), (-76, -26)]]
        hull = [[(-84, -16), (88, -14), (66, 10), (-56, 10)], box(-2, -222, 3, 210)]
        for parts, colours in ((sails, (c.light, mix(c.light, c.accent, 0.6))), (hull, (c.ink,))):
            scene.add(shape([at + part for part in parts], *colours).swaying(12, 5))
    for row in range(4 * ("waves" in scene.details)):
        length, top = 130 + row * 45, level + 105 + (780 - level) * row / 3
        xs = np.arange(-length, WIDTH + length, 3)
        crests = top - (16 + row * 7) * (1 - abs(np.sin(xs * pi / length + row))) ** 1.4
        wave = np.vstack([np.column_stack([xs, crests]), (xs[-1], top + 85), (xs[0], top + 85)])
        depths = (c.haze(row * 0.13 + near) for near in (0.35, 0.5, 0.6))
        fill = shape([wave], mix(c.horizon, c.light, 0.5), *depths)
        scene.add(partial(_roll, fill, length * (-1) ** row))
    if "palms" in scene.details:
        sand = oval(scene.aside(200, 220), HEIGHT, 330, 90, pi)
        trees = _palm(scene, scene.aside(90, 130), 290) + _palm(scene, scene.aside(190, 210), 500)
        scene.add(shape([sand, *trees], c.ink))


def _roll(wave: Sprite, length: int, frame: Image.Image, phase: float) -> None:
    wave.draw(frame, length * phase, 5 * sin(tau * phase + length))


def _lighthouse(scene: Scene, x: float, level: int) -> None:
    c, lamp = scene.colours, level - 265
    beam = [(x, lamp), (x - scene.side * 520, lamp - 70), (x - scene.side * 520, lamp + 45)]
    scene.add(shape([beam], c.light, opacity=0.2))
    for band in range(5):
        y, half = lamp + 18 + band * 42, 15 + band * 3
        wall = [(x - half, y), (x + half, y), (x + half + 3, y + 42), (x - half - 3, y + 42)]
        scene.add(shape([wall], np.array([205, 55, 65]) if band % 2 else mix(c.light, c.sky, 0.2)))
    offshore = ((ACROSS - x) * scene.side + 10).clip(None, 0)
    rock = below(scene.skyline(level - 58, 9, 0.7) + offshore**2 / 300, level)
    roof = [(x - 19, lamp - 12), (x, lamp - 34), (x + 19, lamp - 12)]
    scene.add(glow(x, lamp, 90, LAMPLIGHT, 0.9), shape([box(x - 11, lamp - 12, 22, 26)], c.light))
    scene.add(shape([rock, roof, box(x - 22, lamp + 12, 44, 7)], c.ink))


def _palm(scene: Scene, x: float, y: float) -> list[Array]:
    along = np.linspace(0, 1, 41)
    trunk = np.column_stack([x + scene.side * 80 * np.sin(along * 1.7), y + along * (HEIGHT - y)])
    girth = np.outer(5 + 8 * along, (1, 0))
    parts = [ribbon(trunk - girth, trunk + girth)]
    for angle in np.linspace(-0.5, pi + 0.5, 10) + scene.rng.normal(0, 0.08, 10):
        rib = np.column_stack([np.cos(angle) * along, 0.5 * along**2 - np.sin(angle) * along])
        rib *= 200 - y / 7
        outward = np.gradient(rib, axis=0)[:, ::-1] * (-1, 1) * np.sign(np.cos(angle))
        fringe = outward * (np.sin(along * pi) * np.resize([8, 2.5], 41))[:, None]
        parts.append(ribbon(rib, rib + fringe) + np.array([x, y]))
    return parts


def mountains(scene: Scene) -> None:
    lake, peak = "a lake" in scene.details, "a snowy peak" in scene.details
    top = (630 if peak else 430) - 70 * lake
    scene.sky(top + 110)
    if peak:
        scene.peak(top + 70)
    if lake:
        scene.ridges(top, 650, 3, 31 if peak else 55, wooded=False)
        scene.water(650)
    else:
        scene.ridges(top, HEIGHT, 4 if peak else 5, 44 if peak else 62, "pines" in scene.details)


def aurora(scene: Scene) -> None:
    c, rng, ground = scene.colours, scene.rng, 720 if "a lake" in scene.details else HEIGHT
    scene.sky(ground, c.zenith, mix(c.zenith, c.sky, 0.5), c.sky, c.horizon)
    _curtains(scene, 600 if ground < HEIGHT else 690)
    if "a snowy peak" in scene.details:
        scene.peak(ground - 110 if ground == HEIGHT else ground + 60)
    if ground < HEIGHT:
        shore = [pine(x, ground, rng.uniform(25, 60) + abs(x - 270) / 3) for x in ACROSS[::4]]
        scene.add(shape([*shore, box(0, ground - 10, WIDTH, 10)], c.ink))
        scene.water(ground)
    else:
        scene.ridges(790, HEIGHT, 2, 28, wooded=True)
    if "tall pines" in scene.details:
        trees = [pine(x, HEIGHT, abs(x - 270) * rng.uniform(1.5, 2.3)) for x in (5, 85, 460, 535)]
        scene.add(shape(trees, c.ink))


def _curtains(scene: Scene, height: int) -> None:
    """The light is soft, so it is worked out for every third pixel and enlarged."""
    c, rng = scene.colours, scene.rng
    xs = np.linspace(0, 1, WIDTH // 3, dtype=np.float32)
    ys = np.linspace(0, 1, height // 3, dtype=np.float32)[:, None]
    slant, bends = scene.side * rng.uniform(0.15, 0.45), rng.uniform(5, 11)
    folds = 0.06 * np.sin(xs * bends + rng.uniform(0, tau, (2, 1))).astype(np.float32)
    hems = [y + slant * (xs - 0.5) + fold for y, fold in zip((0.42, 0.68), folds, strict=True)]
    rays = noise(rng, (len(xs), 4), (46, 4))
    rise = ((hems[0] - ys) * 3).clip(0, 1)[..., None]
    fringe = mix(c.horizon, np.array([190, 80, 255]), 0.6)
    colours = picture(mix(mix(c.accent, c.light, 0.1), fringe, rise))
    colours = colours.resize((WIDTH, height), Image.Resampling.BILINEAR).convert("RGBX")

    def shimmer(frame: Image.Image, phase: float) -> None:
        light = np.zeros((len(ys), len(xs)), np.float32)
        for row, hem in enumerate(hems):
            above = hem + 0.022 * np.sin(xs * 13 + tau * phase + row * 2) - ys
            ripple = tau * phase + xs * 9
            fade = 7 + 2 * (rays[row] * np.sin(ripple) + rays[row + 2] * np.cos(ripple))
            pulse = 0.9 + 0.2 * np.sin(xs * 7 + row * 3 - tau * phase)
            light += np.exp(np.minimum(above * 55, -above * fade)) * pulse
        mask = picture(light * 255).resize(colours.size, Image.Resampling.BILINEAR)
        frame.paste(colours, (0, 0), mask)

    scene.add(shimmer)
