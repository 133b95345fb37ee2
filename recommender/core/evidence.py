"""What the models make of one viewer's latest ratings. Candidates and features both draw on it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from recommender.core.arrays import Floats, Ints, Records, best
from recommender.core.lfm import LatentFactors
from recommender.core.ordered import Links, Neighbours
from recommender.core.ratings import endorsement, in_time_order

HISTORY = 200  # the latest ratings of a viewer; older ones are not needed
SEEDS = 40
DISLIKES = 10
SHORTLIST = 10_000

# How much of a rating's weight is left after each later one.
SEED_DECAYS = {"last": 0.0, "few": 0.6, "many": 0.93}
TASTE_DECAYS = {"lately": 0.8, "always": 0.995}
SEED_BLEND = np.array([0, 1, 0.15], np.float32)  # the SEED_DECAYS' shares in one weight


@dataclass(frozen=True)
class Models:
    """What a training leaves for the feed to ask."""

    factors: LatentFactors
    neighbours: Neighbours

    @cached_property
    def shortlist(self) -> tuple[Ints, Floats]:
        """The videos that a fresh taste is matched against: all would take too long.

        Those with the longest factors, since only they can score high.
        """
        factors = self.factors.video_factors
        rows = best(np.einsum("ij,ij->i", factors, factors), SHORTLIST)
        return self.factors.videos[rows], np.ascontiguousarray(factors[rows].T)


@dataclass(frozen=True)
class Evidence:
    seen: Ints
    endorsed: Links  # from the latest endorsed videos, the seeds
    seed_weights: Floats  # (SEED_DECAYS, seeds)
    disliked: Links
    tastes: Floats  # (TASTE_DECAYS, FACTORS): the viewer's factors, solved again

    @classmethod
    def of(cls, history: Records, models: Models) -> Self:
        history = in_time_order(history)[::-1][:HISTORY]
        videos, endorsements = history["video"], endorsement(history)
        is_endorsed = endorsements > 0
        # A run of skips does not age what came before it.
        ages: Ints = np.cumsum(is_endorsed) - is_endorsed
        seeds = np.flatnonzero(is_endorsed)[:SEEDS]
        return cls(
            videos,
            models.neighbours.of(videos[seeds]),
            _recency(SEED_DECAYS, ages[seeds]) * endorsements[seeds],
            models.neighbours.of(videos[history["score"] < 0][:DISLIKES]),
            models.factors.solve_weighted(history, _recency(TASTE_DECAYS, ages)),
        )

    @property
    def seed_pulls(self) -> Floats:
        """One weight for each seed, with which it proposes its neighbours."""
        return SEED_BLEND @ self.seed_weights


def _recency(decays: dict[str, float], ages: Ints) -> Floats:
    return np.power.outer(list(decays.values()), ages).astype(np.float32)
