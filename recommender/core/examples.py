"""Replays the hold-out as requests, for the ranker to learn from.

A request is made just before one held rating, and its labels are that rating and the later ones.
Nothing behind its features has seen them: the models know only `Holdout.train`, and the history
and the trends end before the request.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from recommender.core.arrays import NO_IDS, Floats, Ints, Records, places_in
from recommender.core.candidates import QUOTAS, Request, gather
from recommender.core.evidence import Evidence, Models
from recommender.core.features import FEATURES, describe
from recommender.core.holdout import MOST_HELD, Holdout, by_viewer
from recommender.core.ratings import endorsement, in_time_order
from recommender.core.trends import WINDOW, Trends

RATINGS_PER_REQUEST = 45  # keeps the replay's cost in proportion to the rest of a training
MOST_REQUESTS = 30_000
TREND_SNAPSHOTS = 12
SAMPLE = 100  # candidates kept of each request
LABEL_DECAY = 0.5  # the next video matters most, but a page is for the next few
ABSENT = -1e4  # an offset that leaves a padding row no share of the softmax


@dataclass(frozen=True)
class Examples:
    features: Floats  # (requests, SAMPLE, FEATURES)
    labels: Floats  # (requests, SAMPLE)
    offsets: Floats  # (requests, SAMPLE): the log of how many candidates a row stands for


@dataclass(frozen=True)
class Moment:
    request: Request
    trends: Trends
    upcoming: Records


def collect(holdout: Holdout, models: Models, without: frozenset[str]) -> Examples:
    """An example from each replayed request whose candidates hold something that was wanted."""
    count = min(MOST_REQUESTS, max(len(holdout.judges), len(holdout.train) // RATINGS_PER_REQUEST))
    features = np.zeros((count, SAMPLE, len(FEATURES)), np.float32)
    labels = np.zeros((count, SAMPLE), np.float32)
    offsets = np.full((count, SAMPLE), ABSENT, np.float32)
    random = np.random.default_rng(0)
    row = 0
    for moment in replay(holdout, models, count):
        evidence = Evidence.of(moment.request.history, models)
        videos, _ = gather(moment.request, evidence, models, moment.trends, without)
        steps = places_in(moment.upcoming["video"], videos)
        gains = np.where(steps >= 0, endorsement(moment.upcoming)[steps] * LABEL_DECAY**steps, 0)
        wanted = np.flatnonzero(gains)
        if not len(wanted):
            continue
        others = np.flatnonzero(gains == 0)
        kept = np.concatenate([wanted, random.permutation(others)])[:SAMPLE]
        described = describe(videos, evidence, models, moment.trends, without)
        features[row, : len(kept)] = described[kept]
        labels[row, : len(kept)] = gains[kept]
        offsets[row, : len(wanted)] = 0
        offsets[row, len(wanted) : len(kept)] = np.log(max(1, len(others) / (SAMPLE - len(wanted))))
        row += 1
    return Examples(features[:row], labels[:row], offsets[:row])


def replay(holdout: Holdout, models: Models, count: int) -> Iterator[Moment]:
    """The moments before at most `count` of the endorsed held ratings, in order of time."""
    train, judges = holdout.train, holdout.judges
    pasts = holdout.histories()
    futures = [in_time_order(held) for held in by_viewer(holdout.held, judges)]
    cached = _cached_lists(holdout, models)
    moments = [
        (future["at"][step], judge, step)
        for judge, future in enumerate(futures)
        for step in np.flatnonzero(endorsement(future))
    ]
    chosen = np.random.default_rng(0).permutation(np.array(moments))[:count]
    chosen = chosen[np.argsort(chosen[:, 0], kind="stable")]

    by_time = np.argsort(train["at"])
    times = train["at"][by_time]
    for batch in np.array_split(chosen, min(TREND_SNAPSHOTS, len(chosen))):
        earlier = by_time[: np.searchsorted(times, batch[0, 0])]
        trends = Trends.fit(train.take(earlier[-WINDOW:]))
        for _, judge, step in batch:
            past, future = pasts[judge], futures[judge]
            history = np.concatenate([past, future[:step]])
            request = Request(history, cached.get(judges[judge], NO_IDS), NO_IDS, past["video"])
            yield Moment(request, trends, future[step:])


def _cached_lists(holdout: Holdout, models: Models) -> dict[int, Ints]:
    fitted = np.intersect1d(holdout.judges, models.factors.viewers)
    return dict(models.factors.recommend_all(fitted, holdout.train, QUOTAS["lfm"] + MOST_HELD))
