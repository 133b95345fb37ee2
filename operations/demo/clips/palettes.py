"""The colour schemes. The darker ones are nights, and get stars."""

from typing import NamedTuple

import numpy as np

from .paint import Array

# zenith, sky, horizon, light, accent, ink
_SCHEMES = {
    "ember": "2a1a5e c2407a ffa552 fff0b8 ff6b4a 1c0f38",
    "gold": "d9622b f7a440 ffe29a fffbe6 c8372d 43191c",
    "coral": "27548f ee8a8a ffd29b fff5d9 f0524f 18214a",
    "rose": "8a56b8 f58fb8 ffdcd0 fff8ee e23e7a 3d1d5c",
    "crimson": "4a0d33 d42f3f ff9a55 ffe9b5 ffb238 22081f",
    "peach": "5fa8b8 f8cfb0 ffb38a fffaea e8553e 1f4257",
    "lilac": "5157c4 b09cf0 ffdbe8 fffaf2 ff7a8a 25225e",
    "day": "1667d1 62b8f5 dff5ff ffffff f5483b 0b3560",
    "lagoon": "0a93ad 63dbd2 f5fbd0 fffff0 ff7847 05445a",
    "sage": "4c9c94 b9dca8 fdf3bd fffff0 ee6a3c 0f3b33",
    "ice": "5b8fcb aed0ee f4f3f2 ffffff f2a71b 16305c",
    "midnight": "050a28 14306e 4a86c2 e6f6ff 4dffb8 040920",
    "violet": "140836 4a2296 d070d6 ffe8fb b98aff 0e0628",
    "teal": "02161f 07505f 35b8a8 e4fff2 6bffd0 02131a",
    "amber": "170b14 5e2a20 e88f34 fff0c2 ffd04d 12080c",
    "wine": "150416 5c0f34 e0484f ffe0cf ff5c6c 11030f",
    "forest": "02121a 063a38 2c9468 eaffd6 62ff7d 010f10",
    "neon": "0b0533 4d128f ff3f9e ffeef8 2fe6ff 0a0424",
    "steel": "0c1424 2e4468 92b2d4 f5fbff 8cf0ff 0a111f",
    "plum": "1a0826 68205f f57f9f ffecec ff8ad4 150620",
    "cobalt": "050846 1433b5 42b4ff f0faff 5cffe1 040630",
    "dusk": "0b1640 3c4590 ffa07a fff0d6 9dffb0 0b1030",
    "moss": "070d1c 1c3340 7c9a55 fbffdc d0ff57 050b10",
}


class Palette(NamedTuple):
    zenith: Array
    sky: Array
    horizon: Array
    light: Array
    accent: Array
    ink: Array

    @classmethod
    def named(cls, name: str) -> "Palette":
        return cls(*np.array(list(bytes.fromhex(_SCHEMES[name])), np.float32).reshape(6, 3))

    def haze(self, nearness: float) -> Array:
        """The colour of land, from the horizon's (0) to the foreground's (1)."""
        ramp = [self.horizon, self.sky * 0.6 + self.zenith * 0.25 + self.ink * 0.15, self.ink]
        return np.array([np.interp(nearness, (0, 0.45, 1), band) for band in np.transpose(ramp)])
