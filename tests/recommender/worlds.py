"""Sites whose viewers have known tastes."""

import math
import random

from accounts.models import Viewer
from clipwell import clock
from operations.imports.events import import_events
from operations.imports.readers import Action
from tests.cast import make_video

TOPICS = "abcd"
START = 1_600_000_000 * clock.SECOND
MINUTE = 60 * clock.SECOND


def event(user, video, action, at):
    return 0, user, video, action, at, math.nan, math.nan


def catalogue(per_topic=20, **fields):
    """Videos by title: "a0", "a1", ... The letter is the topic."""
    old = {"published_at": clock.as_datetime(START)} | fields
    names = [f"{topic}{number}" for number in range(per_topic) for topic in TOPICS]
    return {
        name: make_video(name, imported_name=name, tags=[f"topic {name[0]}"], **old)
        for name in names
    }


def tasteful_events(videos, *, viewers=80, each=10, start=START, prefix="u", seed=0):
    """Each viewer plays videos of one topic, and likes most of them."""
    chance = random.Random(seed)
    for number in range(viewers):
        topic = [name for name in videos if name[0] == TOPICS[number % len(TOPICS)]]
        for step, name in enumerate(chance.sample(topic, each)):
            at = start + (step * viewers + number) * MINUTE
            yield event(f"{prefix}{number}", name, Action.PLAY, at)
            if chance.random() < 0.7:
                yield event(f"{prefix}{number}", name, Action.LIKE, at)


def load(events, kind=Viewer.Kind.ACCOUNT):
    import_events(events, create_missing=True, kind=kind)


def viewer(name):
    return Viewer.objects.get(imported_name=name)


def cards(client, limit=24, url=None):
    response = client.get(url or f"/api/v1/feed?limit={limit}")
    assert response.status_code == 200, response.content
    return response.json()["results"]


def feed_titles(client, limit=24):
    return [card["title"] for card in cards(client, limit)]


def scroll(client, limit):
    """Every card of one scroll, to its end."""
    found, url = [], f"/api/v1/feed?limit={limit}"
    while url:
        page = client.get(url).json()
        found, url = found + page["results"], page["next"]
    return found
