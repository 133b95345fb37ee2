"""Simulated viewers, each with a favourite topic and a second one."""

import math
import random
from collections.abc import Iterator, Mapping

from clipwell import clock
from operations.imports.readers import Action, Event

VIEWERS = 400


def simulate(
    topics: Mapping[str, str], published: Mapping[str, int], seconds: float
) -> list[Event]:
    """Events on the videos whose topics and publishing times are given by their ids."""
    chance = random.Random(0)
    now = clock.now()
    appeal = {video: chance.uniform(0.5, 1.5) for video in topics}

    def visits(name: str) -> Iterator[Event]:
        favourite, second = chance.sample(sorted(set(topics.values())), 2)
        for video, topic in topics.items():
            interest = {favourite: 0.7, second: 0.35}.get(topic, 0.05) * appeal[video]
            if chance.random() > interest:
                continue
            at = chance.randrange(published[video], now)
            enjoyed = chance.random() < interest
            watched = seconds * (chance.uniform(1, 3) if enjoyed else chance.uniform(0.1, 1.1))
            yield 0, name, video, Action.PLAY, at, round(watched, 1), seconds
            reactions = []
            if enjoyed:
                reactions = [Action.LIKE, Action.FAVORITE][: 1 + (chance.random() < 0.25)]
            elif topic not in (favourite, second) and chance.random() < 0.2:
                reactions = [Action.DISLIKE]
            yield from ((0, name, video, action, at, math.nan, math.nan) for action in reactions)

    return [event for number in range(1, VIEWERS + 1) for event in visits(f"simulated-{number}")]
