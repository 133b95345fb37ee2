"""Gathers the few hundred videos that are worth scoring for one request."""

from dataclasses import dataclass

import numpy as np

from recommender.core.arrays import NO_IDS, Floats, Ints, Mask, Records, best, places_in
from recommender.core.evidence import Evidence, Models
from recommender.core.ordered import CLOSENESS
from recommender.core.trends import Trends

# How many videos each source may propose. One that several propose is credited to the first.
QUOTAS = {"interest": 100, "neighbours": 120, "taste": 80, "lfm": 40, "trending": 150}
SOURCES = tuple(QUOTAS)


@dataclass(frozen=True)
class Request:
    history: Records  # the viewer's latest ratings, in any order
    cached: Ints  # their LFM list, best first
    recalled: Ints  # for a shared screen, by its interests
    exclude: Ints


def gather(
    request: Request, evidence: Evidence, models: Models, trends: Trends, without: frozenset[str]
) -> tuple[Ints, Ints]:
    """Distinct videos that are neither seen nor excluded, and each one's place in SOURCES."""
    barred = np.concatenate([evidence.seen, request.exclude])
    is_barred = np.zeros(int(barred.max(initial=0)) + 2, bool)
    is_barred[barred] = True

    def allowed(videos: Ints) -> Mask:
        return ~is_barred.take(videos, mode="clip")

    def top(videos: Ints, scores: Floats, count: int) -> Ints:
        places = np.flatnonzero((scores > 0) & allowed(videos))
        return videos[places[best(scores[places], count)]]

    shortlist, factors = models.shortlist
    proposals = {
        "interest": request.recalled[allowed(request.recalled)],
        "neighbours": top(evidence.endorsed.videos, _pulls(evidence), QUOTAS["neighbours"]),
        "taste": top(shortlist, evidence.tastes[0] @ factors, QUOTAS["taste"]),
        "lfm": request.cached[allowed(request.cached)],
        "trending": trends.leaders[allowed(trends.leaders)],
    }
    lists = [NO_IDS if name in without else proposals[name][:most] for name, most in QUOTAS.items()]
    videos, firsts = np.unique(np.concatenate(lists), return_index=True)
    return videos, np.repeat(np.arange(len(lists)), [len(each) for each in lists])[firsts]


def _pulls(evidence: Evidence) -> Floats:
    """For each link from a seed: its video's total pull at one of its entries, 0 at the others."""
    links = evidence.endorsed
    pulls = (links.strengths @ CLOSENESS) * evidence.seed_pulls[links.rows]
    totals = np.bincount(places_in(links.videos, links.videos), pulls, minlength=len(pulls))
    return totals.astype(np.float32)
