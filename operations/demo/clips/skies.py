"""The topics made of shaded spheres: planets and hot-air balloons."""

from math import cos, sin

import numpy as np

from .paint import ACROSS, HEIGHT, WIDTH, Sprite, box, glow, grid, mix, noise, oval, shaded, shape
from .scenery import LAMPLIGHT, Scene


def space(scene: Scene) -> None:
    c, rng, close = scene.colours, scene.rng, "a close view" in scene.details
    scene.sky(HEIGHT, c.ink, c.zenith, mix(c.zenith, c.sky, 0.7), c.ink)
    for height, nebula in ((220, c.sky), (760, c.horizon)):
        scene.add(glow(rng.uniform(0, WIDTH), height, 380, nebula, 0.55))
    x, y, radius = scene.aside(0, 25), rng.uniform(390, 500), rng.uniform(130, 160)
    if close:
        x, y, radius = scene.aside(70, 130), 640, radius * 2
    elif "rings" not in scene.details:
        radius += 35
    tilt = scene.side * rng.uniform(0.25, 0.7)
    scene.add(glow(x, y, radius * 1.7, c.horizon, 1.6))
    scene.add(_globe(scene, x, y, radius, tilt).swaying(0, 18))
    if "rings" in scene.details:
        u, v = (axis * 2.1 for axis in grid(radius * 2.1))
        along, across = u * cos(tilt) + v * sin(tilt), v * cos(tilt) - u * sin(tilt)
        reach = np.hypot(along, across * 3.4)
        lanes = np.interp(reach, np.linspace(1.3, 2.05, 22), [0, *rng.uniform(0.25, 1, 20), 0])
        lanes *= np.maximum(across > 0, ((np.hypot(u, v) - 1) * radius).clip(0, 1))
        rings = shaded(mix(c.light, c.horizon, 0.4), lanes, x - radius * 2.1, y - radius * 2.1)
        scene.add(rings.swaying(0, 18))
    if "moons" in scene.details:
        upper = _globe(scene, scene.aside(90, 190), y - radius - 110, 22, -tilt)
        lower = _globe(scene, scene.aside(-190, -130), y + (-330 if close else 270), 40, -tilt)
        scene.add(upper.swaying(24, 12), lower.swaying(36, 16, 0.3))
    if "a rocky horizon" in scene.details:
        scene.ridges(760, HEIGHT, 3, 42, wooded=False)


def _globe(scene: Scene, x: float, y: float, radius: float, tilt: float) -> Sprite:
    c, (u, v) = scene.colours, grid(radius)
    bulge = np.sqrt((1 - u * u - v * v).clip(0))
    storms = noise(scene.rng, bulge.shape, (8, 14)) * 0.03
    latitude = v * cos(tilt) - u * sin(tilt) - 0.25 * bulge + storms
    pale = mix(c.horizon, c.light, 0.6)
    tones = np.array([c.haze(0.2), c.horizon, mix(c.horizon, c.accent, 0.4), pale])
    bands = tones[scene.rng.integers(4, size=34)].repeat(30, 0)
    ramp = np.stack([np.roll(bands, i, 0) for i in range(4)]).mean(0)  # soft edges
    surface = ramp[((latitude + 1.2) * 440).clip(0, len(ramp) - 1).astype(int)]
    sunlight = (0.3 + 0.7 * bulge - 0.6 * u * scene.side - 0.45 * v).clip(0.1, 1)[..., None]
    disc = (1 - np.hypot(u, v)) * radius
    return shaded(mix(c.zenith, surface, sunlight**1.3), disc, x - radius, y - radius)


def balloons(scene: Scene) -> None:
    c, rng, lake = scene.colours, scene.rng, "a lake" in scene.details
    scene.sky(800)
    if "hills" in scene.details:
        scene.ridges(*((680, 780, 3) if lake else (720, HEIGHT, 4)), relief=30, wooded=not lake)
    for row in range(3 * ("a sea of clouds" in scene.details)):
        top = 730 + row * 85
        puffs = [oval(x, top + rng.normal(0, 14), rng.uniform(45, 72), 48) for x in ACROSS[::22]]
        shade = mix(c.horizon, c.sky, 0.5 + row * 0.2)
        bank = shape([*puffs, box(-60, top, WIDTH + 120, 115)], c.light, shade)
        scene.add(bank.swaying(row * 14))
    fleet = [(-185, 560, 36), (200, 620, 22), (-170, 170, 46), (190, 150, 26), (-70, 640, 16)]
    for offset, y, radius in fleet[: 5 if "a whole fleet" in scene.details else 2]:
        _balloon(scene, WIDTH / 2 + scene.side * offset, y + rng.uniform(-25, 25), radius)
    _balloon(scene, scene.aside(45, 105), rng.uniform(340, 420), rng.uniform(105, 150))
    if lake:
        scene.water(780)


def _balloon(scene: Scene, x: float, y: float, radius: float) -> None:
    c, rng = scene.colours, scene.rng
    u, v = (axis * 1.4 for axis in grid(radius * 1.4))
    # A circle on top, which tapers along its tangent to the burner.
    girth = np.where(v < 0.6, np.sqrt((1 - v * v).clip(1e-6)), 0.8 - 0.75 * (v - 0.6))
    around = np.arcsin((u / girth).clip(-1, 1))
    gores = around * int(rng.integers(5, 8))
    patterns = [gores, v * 9 + abs(np.cos(gores)) * 1.2, v * 8 - np.cos(around) * 2.5]
    stripe = (np.sin(patterns[rng.integers(3)]) * radius / 8 + 0.5).clip(0, 1)[..., None]
    cloth = mix(c.accent, [c.light, LAMPLIGHT, c.light, c.zenith][rng.integers(4)], stripe)
    shadow = (u / girth * scene.side + 0.45).clip(0, 1.45) ** 2 / 4 + 0.1 * np.cos(gores) ** 4
    inside = (np.minimum(girth - abs(u), 1 - np.hypot(u, v.clip(None, 0))) * radius).clip(0, 1)
    cloth = mix(cloth, c.ink, shadow[..., None])
    envelope = shaded(cloth, inside, x - radius * 1.4, y - radius * 1.4)
    ropes = [[(s * 0.2, 1.39), (s * 0.18, 1.39), (s * 0.12, 1.68)] for s in (-1, 1)]
    basket = [(-0.14, 1.6), (0.14, 1.6), (0.11, 1.8), (-0.11, 1.8)]
    rigging = [np.array(part) * radius + (x, y) for part in (*ropes, basket)]
    flame, delay = glow(x, y + radius * 1.45, radius * 0.25, LAMPLIGHT, 2), rng.random()
    for part in (flame, envelope, shape(rigging, c.ink, LAMPLIGHT * (0.5, 0.36, 0.36))):
        scene.add(part.swaying(radius / 14, 6 + radius / 8, delay))
