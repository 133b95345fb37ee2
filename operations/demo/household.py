"""A simulated household of three tastes, each with its own time of day."""

import math
import random
from collections.abc import Iterator, Mapping

from django.utils.crypto import salted_hmac

from accounts.models import Terminal, Viewer
from accounts.tokens import TERMINAL_PREFIX, digest
from clipwell import clock
from operations.imports.events import import_events
from operations.imports.readers import Action, Event

NAME = "demo-household"
HOURS = {"balloons": 9, "ocean": 16, "space": 22}  # UTC
HOUR = 3600 * clock.SECOND
VIDEOS_EACH = 4


def token() -> str:
    """The same at every start, so that the link to the demo's TV keeps working."""
    return TERMINAL_PREFIX + salted_hmac(NAME, "token", algorithm="sha256").hexdigest()


def create(topics: Mapping[str, str], seconds: float) -> None:
    import_events(_viewings(topics, seconds), create_missing=True, kind=Viewer.Kind.TERMINAL)
    viewer, _ = Viewer.objects.get_or_create(kind=Viewer.Kind.TERMINAL, imported_name=NAME)
    Terminal.objects.create(viewer=viewer, name="Demo household", digest=digest(token()))


def _viewings(topics: Mapping[str, str], seconds: float) -> Iterator[Event]:
    chance = random.Random(0)
    midnight = clock.now() // (24 * HOUR) * (24 * HOUR)
    for taste, hour in HOURS.items():
        videos = [video for video, topic in topics.items() if topic == taste]
        chance.shuffle(videos)
        for day, video in enumerate(videos[:VIDEOS_EACH], 1):
            at = midnight + (hour - 24 * day) * HOUR
            # Yesterday's was left half-way, to be continued.
            yield 0, NAME, video, Action.PLAY, at, seconds * (0.6 if day == 1 else 2), seconds
            if day % 2 == 0:
                yield 0, NAME, video, Action.LIKE, at, math.nan, math.nan
