"""Which clips there are. A clip's details decide both what is painted and how it is described."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Clip:
    topic: str
    title: str
    description: str
    tags: tuple[str, ...]
    palette: str
    details: tuple[str, ...]


def _topic(tags: tuple[str, ...], subject: str, table: str) -> list[Clip]:
    clips = []
    for row in table.strip().splitlines():
        title, palette, listed = (cell.strip() for cell in row.split("|"))
        description = f"A generated loop of {subject}, with {' and '.join(listed.rsplit(', ', 1))}."
        clips.append(Clip(tags[0], title, description, tags, palette, tuple(listed.split(", "))))
    return clips


_OCEAN = """
    Sailing into the sunset     | ember    | a low sun, a sailboat, birds
    Lighthouse under the moon   | midnight | a full moon, a lighthouse, waves
    Palms at golden hour        | gold     | a low sun, palms
    Turquoise swell             | lagoon   | a high sun, waves, a sailboat, clouds
    Pink islands                | rose     | a low sun, islands, birds
    Last light on the headland  | coral    | a low sun, a lighthouse, clouds
    Night crossing              | violet   | a crescent moon, a sailboat, waves
    A tropical morning          | day      | a high sun, palms, islands, waves
    Red sun, rolling sea        | crimson  | a low sun, waves, birds
    Becalmed at dawn            | peach    | a high sun, a sailboat, islands
    Moonlit palms               | teal     | a full moon, palms
    Lilac tide                  | lilac    | a low sun, waves, a lighthouse
"""
_MOUNTAINS = """
    Alpenglow                   | coral    | a snowy peak, pines
    Blue ridges in the mist     | ice      | a high sun, birds
    A summit in the lake        | day      | a snowy peak, a lake, clouds
    Amber valley                | gold     | a high sun, pines, birds
    Snowfall on the pass        | midnight | a snowy peak, falling snow, a full moon, pines
    Green hills waking up       | sage     | a high sun, pines, clouds
    Rose-tinted summit          | rose     | a snowy peak, a high sun, birds
    Camping under a thin moon   | violet   | a crescent moon, pines, a tent
    Scarlet over the lake       | crimson  | a high sun, a lake
    Winter in lilac             | lilac    | a snowy peak, falling snow, pines
    Still water at first light  | peach    | a snowy peak, a lake, a high sun
    Ridgelines at dusk          | ember    | clouds, birds, a high sun
"""
_SPACE = """
    The golden giant            | amber    | rings, moons
    Blue planet rising          | midnight | a rocky horizon, a comet
    Rings of violet             | violet   | rings, a rocky horizon
    Close pass of a red world   | wine     | a close view, moons
    Emerald orbit               | forest   | rings, a comet
    Neon moons                  | neon     | moons, a comet
    Skimming the rings          | teal     | a close view, rings
    A night on a copper moon    | ember    | a rocky horizon, moons
    Ice giant                   | steel    | rings, moons, a comet
    Pink clouds, far from home  | plum     | a close view, a comet
    Sapphire rings              | cobalt   | rings, a rocky horizon, moons
    Twilight world              | dusk     | a close view, rings, moons
"""
_CITY = """
    The last train home         | midnight | a full moon, a train
    Neon waterfront             | neon     | a river, a tower
    Downtown at sundown         | ember    | a high sun, birds
    Rain on the night line      | teal     | rain, a train, a tower
    Harbour bridge lights       | cobalt   | a river, a bridge, a crescent moon
    Snow over the rooftops      | steel    | falling snow, a full moon
    Violet hour uptown          | violet   | a tower, a crescent moon, clouds
    Evening commute             | coral    | a train, a high sun
    Red sky, red river          | crimson  | a river, a bridge, a high sun
    Amber windows               | amber    | a tower, a full moon
    Wet night by the river      | plum     | rain, a river
    Blue hour express           | dusk     | a train, a tower, clouds
"""
_AURORA = """
    Green curtains              | forest   | tall pines
    Camp under the lights       | midnight | a tent, tall pines
    Aurora in the lake          | teal     | a lake, a snowy peak
    Violet ribbons              | violet   | a snowy peak, a comet
    A rare red aurora           | wine     | a lake
    Polar snowfall              | steel    | falling snow, tall pines
    Electric sky                | neon     | a lake, a comet
    Lights over the summit      | cobalt   | a snowy peak, a tent
    Pink glow in the pines      | plum     | tall pines, a crescent moon
    Golden arc                  | amber    | a tent, a comet
    The first lights of evening | dusk     | a lake, a crescent moon
    Deep in the northern woods  | moss     | a snowy peak, tall pines
"""
_BALLOONS = """
    Up into the blue            | day      | a sea of clouds
    Festival at sunrise         | peach    | a whole fleet, hills
    Floating on pink clouds     | rose     | a sea of clouds, a high sun
    Over the green hills        | sage     | hills, clouds, birds
    Golden ascent               | gold     | a whole fleet, a sea of clouds
    Night flight                | cobalt   | a sea of clouds, a crescent moon
    Drifting across the lake    | lagoon   | hills, a lake
    Lavender lift-off           | lilac    | a whole fleet, hills, clouds
    Chasing the sunrise         | coral    | hills, a high sun, birds
    Cold air, bright stripes    | ice      | a whole fleet, a sea of clouds
    Evening flight over water   | ember    | a whole fleet, hills, a lake
    Above a scarlet sky         | crimson  | a sea of clouds, birds
"""

CLIPS: tuple[Clip, ...] = (
    *_topic(("ocean", "nature", "calm"), "the open sea", _OCEAN),
    *_topic(("mountains", "nature"), "misty mountains", _MOUNTAINS),
    *_topic(("space", "planets", "stars"), "a planet among the stars", _SPACE),
    *_topic(("city", "skyline"), "a lit-up skyline", _CITY),
    *_topic(("aurora", "nature", "stars"), "the northern lights over a forest", _AURORA),
    *_topic(("balloons", "travel"), "hot-air balloons", _BALLOONS),
)
