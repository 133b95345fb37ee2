"""Gathers the few hundred videos that are worth scoring for one request."""

from dataclasses import dataclass

import numpy as np

from recommender.core.arrays import NO_IDS, Ints, Records, best, places_in
from recommender.core.evidence import Evidence, Models
from recommender.core.ordered import CLOSENESS
from recommender.core.trends import Trends

# How many videos each source may propose. One that several propose is credited to the first.
QUOTAS = {"extra": 200, "neighbours": 120, "taste": 80, "lfm": 40, "trending": 150}
SOURCES = tuple(QUOTAS)


@dataclass(frozen=True)
class Request:
    history: Records  # the viewer's latest ratings, in any order
    cached: Ints  # their LFM list, best first
    extra: Ints  # the caller's own candidates, which no model need know
    exclude: Ints


def gather(
    request: Request, evidence: Evidence, models: Models, trends: Trends, without: frozenset[str]
) -> tuple[Ints, Ints]:
    """Distinct videos that are neither seen nor excluded, and each one's place in SOURCES."""
    barred = np.concatenate([evidence.seen, request.exclude])
    proposals = {
        "extra": request.extra,
        "neighbours": _closest(evidence, QUOTAS["neighbours"] + len(barred)),
        "taste": _tastiest(evidence, models, QUOTAS["taste"] + len(barred)),
        "lfm": request.cached,
        "trending": trends.leaders,
    }
    lists = [NO_IDS if source in without else proposals[source] for source in SOURCES]
    lists = [
        videos[places_in(barred, videos) < 0][:quota]
        for videos, quota in zip(lists, QUOTAS.values(), strict=True)
    ]
    videos, firsts = np.unique(np.concatenate(lists), return_index=True)
    return videos, np.repeat(np.arange(len(lists)), [len(each) for each in lists])[firsts]


def _closest(evidence: Evidence, count: int) -> Ints:
    links = evidence.endorsed
    pulls = (links.strengths @ CLOSENESS) * evidence.seed_pulls[links.rows]
    # Each video's pulls are summed at one of its entries, which leaves the others at 0.
    totals = np.bincount(places_in(links.videos, links.videos), pulls).astype(np.float32)
    entries = np.flatnonzero(totals > 0)
    return links.videos[entries[best(totals[entries], count)]]


def _tastiest(evidence: Evidence, models: Models, count: int) -> Ints:
    videos, factors = models.shortlist
    scores = evidence.tastes[0] @ factors
    top = best(scores, count)
    return np.asarray(videos[top[scores[top] > 0]])
