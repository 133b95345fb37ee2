"""What CapIPTV adds for a shared screen: candidates for its feed, and a row for each interest."""

from dataclasses import dataclass, replace

import numpy as np

from clipwell import clock
from recommender.core.candidates import QUOTAS, SOURCES
from recommender.core.capiptv import Recall
from recommender.core.ranking import rank
from recommender.core.ratings import endorsement
from recommender.core.trends import Trends
from recommender.feed.picks import Pick, Source
from recommender.feed.visit import Visit
from recommender.serving import InService

RECALLED_FOR_A_ROW = 40
MOST_TYPICAL = 12
OTHER_SOURCES = frozenset(SOURCES) - {Source.INTEREST}


@dataclass(frozen=True)
class InterestRow:
    sources: list[int]  # the videos that it came from, most typical first
    picks: list[Pick]


def recall(visit: Visit, served: InService) -> Recall | None:
    if not (visit.is_terminal and served.capiptv and len(visit.history)):
        return None
    barred = visit.request().exclude
    return served.capiptv.recall(visit.history, QUOTAS[Source.INTEREST], clock.now(), barred)


def interest_rows(visit: Visit, served: InService, trends: Trends) -> list[InterestRow]:
    """Strongest at this time of day first."""
    if served.capiptv is None:
        return []
    rows = []
    history = visit.history
    for interest in served.capiptv.interests(history, RECALLED_FOR_A_ROW, clock.now(), visit.older):
        # The ranker hears only of this interest's videos, and of what the household turned down.
        own = np.isin(history["video"], interest.sources) | (endorsement(history) == 0)
        request = replace(visit.request(interest.videos), history=history[own])
        ranked = rank(request, served.models, served.ranker, trends, OTHER_SOURCES).videos.tolist()
        if picks := list(visit.fresh_picks(ranked, len(ranked), Source.INTEREST)):
            rows.append(InterestRow(interest.sources[:MOST_TYPICAL].tolist(), picks))
    return rows
