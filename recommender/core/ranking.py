"""The array side of one page: gather, describe, score."""

from dataclasses import dataclass

import numpy as np

from recommender.core.arrays import Floats, Ints, best
from recommender.core.candidates import SOURCES, Request, gather
from recommender.core.evidence import Evidence, Models
from recommender.core.features import FEATURES, TINY, describe
from recommender.core.ordered import CLOSENESS
from recommender.core.ranker import Ranker
from recommender.core.trends import Trends

# The names that `without` takes, to measure what each is worth.
SWITCHES = tuple(dict.fromkeys([*SOURCES[1:], *".".join(FEATURES).split(".")]))

# A rule, not a feature: logs show viewers going on to more of what they disliked, because that is
# what they were offered, and a ranker would learn to offer it too.
DISLIKE_PENALTY = 2.0


@dataclass(frozen=True)
class Ranked:
    """Every candidate, best first."""

    videos: Ints
    scores: Floats  # log odds against each other: 0.7 higher is twice as likely to be wanted
    sources: Ints  # places in SOURCES
    because: Ints  # the endorsed video in the history with the strongest link to it, or 0

    def lifted(self, lifts: Floats) -> "Ranked":
        """With something added to each score, and so in a new order."""
        scores = self.scores + lifts
        order = best(scores, len(scores))
        return Ranked(self.videos[order], scores[order], self.sources[order], self.because[order])


def rank(
    request: Request,
    models: Models,
    ranker: Ranker,
    trends: Trends,
    without: frozenset[str] = frozenset(),
) -> Ranked:
    evidence = Evidence.of(request.history, models)
    videos, sources = gather(request, evidence, models, trends, without)
    scores = ranker.score(describe(videos, evidence, models, trends, without))
    penalties = DISLIKE_PENALTY * _closeness_to_disliked(videos, evidence)
    return Ranked(videos, scores, sources, _reasons(videos, evidence)).lifted(-penalties)


def _closeness_to_disliked(videos: Ints, evidence: Evidence) -> Floats:
    """From 0 to 1, which is the closest neighbour of a disliked video."""
    links = evidence.disliked
    closest = np.full(len(links.seeds), TINY, np.float32)
    np.maximum.at(closest, links.rows, links.strengths @ CLOSENESS)
    shares = (CLOSENESS @ links.to(videos)) / closest[:, np.newaxis]
    return np.asarray(shares.max(axis=0, initial=0))


def _reasons(videos: Ints, evidence: Evidence) -> Ints:
    pulls = (CLOSENESS @ evidence.endorsed.to(videos)) * evidence.seed_pulls[:, np.newaxis]
    # A first row of zeros wins where no seed pulls.
    strongest: Ints = np.vstack([np.zeros(len(videos), np.float32), pulls]).argmax(axis=0)
    return np.append(0, evidence.endorsed.seeds).take(strongest)
