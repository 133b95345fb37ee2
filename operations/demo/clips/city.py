"""The city topic: rows of lit towers, with a railway or a river in front."""

import numpy as np
from PIL import Image

from .paint import ACROSS, HEIGHT, WIDTH, box, glow, mix, oval, ribbon, shape
from .scenery import LAMPLIGHT, Scene


def city(scene: Scene) -> None:
    c, ground = scene.colours, 720 if "a river" in scene.details else HEIGHT
    scene.sky(ground - 190)
    if "a tower" in scene.details:
        x, y = scene.aside(40, 130), ground * 0.3
        mast = [(x, y - 150), (x + 17, ground - 190), (x - 17, ground - 190)]
        scene.add(glow(x, y, 130, c.accent, 0.5))
        scene.add(shape([mast, oval(x, y, 38, 22)], c.ink, c.haze(0.5)))
        scene.add(shape([box(x - 31 + i * 8, y - 4, 5, 7) for i in range(8)], LAMPLIGHT))
    for row, near in enumerate((0.25, 0.6, 0.95)):
        base = ground * min(1, 0.85 + 0.12 * row)
        _buildings(scene, ground * (0.65 + 0.11 * row), base, near)
    if "a bridge" in scene.details:
        sag = (1 - abs(np.sin((ACROSS - 110) * np.pi / 320))) ** 1.5
        cable = np.column_stack([ACROSS, ground - 45 - 150 * sag])
        hangers = [box(x, y, 0.6, ground - 35 - y) for x, y in cable[::5]]
        line = ribbon(cable, cable + np.array([0, 3]))
        pylons = [box(x - 6, ground - 205, 12, 205) for x in (110, 430)]
        deck = box(0, ground - 38, WIDTH, 8)
        scene.add(shape([line, deck, *hangers, *pylons], c.light, c.accent))
    if "a river" in scene.details:
        scene.water(ground, chop=26)
    if "a train" in scene.details:
        _railway(scene, 820)


def _buildings(scene: Scene, roofline: float, base: float, near: float) -> None:
    c, rng, x = scene.colours, scene.rng, -50.0
    walls = [box(-50, roofline + 60, WIDTH + 100, base - roofline - 60)]
    windows, pitch = [], 8 + 8 * near
    while x < WIDTH + 30:
        columns, top = int(rng.integers(3, 7)), roofline + 50 - 230 * rng.random() ** 1.6
        wide, occupied = (columns + 0.6) * pitch, rng.uniform(0.15, 0.65)
        slope = np.array([(x, top), (x + wide, top - 28), (x + wide, top)])
        roofs = [box(x + 9, top - 16, wide - 18, 16), box(x + wide / 2, top - 40, 2, 40), slope]
        walls += [box(x, top, wide, base - top), *(roof for roof in roofs if rng.random() < 0.33)]
        lit = np.argwhere(rng.random((columns, int((base - top) / pitch / 1.3) - 1)) < occupied)
        corners = (lit + 0.55) * (pitch, pitch * 1.3) + (x, top)
        windows += [box(left, y, pitch * 0.42, pitch * 0.6) for left, y in corners]
        x += wide + rng.uniform(0, 22 * near)
    block = shape(walls, c.haze(near), c.haze(near), c.haze(near * 0.8))
    lights = shape(windows, LAMPLIGHT, mix(LAMPLIGHT, c.accent, 0.5), opacity=0.2 + 0.8 * near)
    block.image.alpha_composite(lights.image, (lights.x - block.x, lights.y - block.y))
    scene.add(block.swaying(30 * (near - 0.25)))


def _railway(scene: Scene, y: int) -> None:
    c = scene.colours
    arches = np.column_stack([ACROSS, y + 150 - 120 * abs(np.sin(ACROSS * np.pi / 135)) ** 0.4])
    piers = [box(x - 12, y, 24, HEIGHT - y) for x in range(0, WIDTH + 1, 135)]
    viaduct = np.vstack([arches, (WIDTH + 60, y), (-60, y)])
    scene.add(shape([viaduct, *piers], c.haze(0.2), c.haze(0.5), c.haze(0.7)))
    cars = [box(x, y - 42, 124, 39) for x in (0, 130, 260)]
    train = shape([*cars, oval(384, y - 3, 52, 39, np.pi)], c.light, c.light, c.horizon)
    panes = shape([box(9 + i * 26, y - 34, 16, 13) for i in range(15) if i % 5 < 4], c.ink)

    def ride(frame: Image.Image, phase: float) -> None:
        for part in (train, panes):
            part.draw(frame, (phase + 0.5) % 1 * (WIDTH + 440) - 440, 0)

    scene.add(ride)
