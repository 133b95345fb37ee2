"""The site's trends. A worker computes them each minute; without one, whoever needs them does."""

import io
import time
from contextlib import suppress

import numpy as np
from redis import RedisError

from recommender import feedback, store
from recommender.core.trends import WINDOW, Trends
from recommender.refreshing import RefreshingEachSecond

# They are kept for longer the longer they took, so a small site's are always up to date.
KEPT_FOR = 500
LONGEST_SECONDS = 120


@RefreshingEachSecond
def trends() -> Trends:
    with suppress(RedisError):
        if packed := store.read_trends():
            return Trends(**np.load(io.BytesIO(packed)))
    return compute()


def compute() -> Trends:
    started = time.monotonic()
    fresh = Trends.fit(feedback.latest_ratings(WINDOW))
    seconds = min(KEPT_FOR * (time.monotonic() - started), LONGEST_SECONDS)
    packed = io.BytesIO()
    np.savez(packed, **vars(fresh))
    with suppress(RedisError):
        store.write_trends(packed.getvalue(), seconds=seconds)
    return fresh
