"""The cost of one page of the feed at 100,000 videos, for histories of several lengths."""

import math
import statistics
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from django.db import connection

from accounts.models import Viewer
from clipwell import clock
from clipwell.paging import PAGE_SIZE
from operations.imports.events import import_events
from operations.imports.readers import Action, Event, VideoDetails
from recommender.core.ranking import rank
from recommender.feed.pipeline import feed
from recommender.feed.scroll import Scroll
from recommender.feed.visit import Visit
from recommender.selectors import feed_page
from recommender.serving import in_service
from recommender.training.run import retrain
from recommender.trending import trends

VIDEOS, TOPICS, CROWD = 100_000, 50, 5000
HISTORIES = (0, 20, 200, 2000, 10_000)
VIEWERS_EACH, PAGES_EACH = 5, 60
LIKE_SHARE = 0.15


def run() -> dict[str, Any]:
    details = {str(video): VideoDetails(f"Clip {video}", ()) for video in range(VIDEOS)}
    import_events(_events(), details=details, create_missing=True)
    retrain()
    model = in_service().models, in_service().ranker, trends()
    figures: dict[str, Any] = {"database": connection.vendor, "videos": VIDEOS}
    for length in HISTORIES:
        viewers: list[Any] = list(
            Viewer.objects.filter(imported_name__startswith=f"{length}-")
        ) or [None]
        requests = [Visit.of(viewer, Scroll()).request() for viewer in viewers]
        figures[f"history of {length:,}"] = {
            "gathering and scoring": _time(lambda request: rank(request, *model), requests),
            "feed, with its SQL and Redis": _time(lambda v: feed(v, Scroll(), PAGE_SIZE), viewers),
            "with the cards": _time(lambda v: feed_page(v, cursor="", limit=PAGE_SIZE), viewers),
        }
    return figures


def _events() -> Iterator[Event]:
    """Each viewer keeps to three topics, and each topic has a long tail."""
    random = np.random.default_rng(0)
    lengths = {f"crowd-{n}": 100 for n in range(CROWD)}
    lengths |= {f"{length}-{n}": length for length in HISTORIES for n in range(VIEWERS_EACH)}
    start = clock.now() - 400 * 24 * 3600 * clock.SECOND
    for name, length in lengths.items():
        topics = random.choice(random.integers(TOPICS, size=3), length)
        ranks = (VIDEOS // TOPICS * random.random(length) ** 3).astype(int)
        times = start + np.sort(random.integers(300 * 24 * 3600, size=length)) * clock.SECOND
        for video, at in zip((ranks * TOPICS + topics).tolist(), times.tolist(), strict=True):
            yield 0, name, str(video), Action.PLAY, at, math.nan, math.nan
            if random.random() < LIKE_SHARE:
                yield 0, name, str(video), Action.LIKE, at, math.nan, math.nan


def _time(page: Callable[[Any], object], viewers: list[Any]) -> dict[str, float]:
    taken = []
    for viewer in viewers * (PAGES_EACH * VIEWERS_EACH // len(viewers)):
        started = time.perf_counter()
        page(viewer)
        taken.append(1000 * (time.perf_counter() - started))
    return {
        "median ms": round(statistics.median(taken), 2),
        "p95 ms": round(statistics.quantiles(taken, n=20)[-1], 2),
    }
