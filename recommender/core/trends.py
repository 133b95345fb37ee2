"""What the site's viewers are watching lately, on a clock that only runs while they watch."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender.core.arrays import Floats, Ints, Records, best, compact, locate
from recommender.core.ratings import endorsement, in_time_order

WINDOW = 100_000  # the site's latest ratings; older ones are not needed
HOUR = 3600e6
LONGEST_GAP = HOUR / 6  # a silence of years ages a trend no more than one of minutes
HALF_LIFE = 24 * HOUR
LEADERS = 1000


@dataclass(frozen=True)
class Trends:
    videos: Ints  # ascending
    shares: Floats  # each video's share of the recent endorsement
    leaders: Ints  # the most endorsed videos, best first

    @classmethod
    def fit(cls, ratings: Records) -> Self:
        """From the ratings of the latest events, in which a viewer counts once for each video."""
        ratings = in_time_order(ratings)[-WINDOW:]
        gaps = np.minimum(np.diff(ratings["at"], append=ratings["at"][-1:]), LONGEST_GAP)
        ages = np.cumsum(gaps[::-1])[::-1]
        weights = np.exp2(-ages / HALF_LIFE) * endorsement(ratings)
        videos, columns = compact(ratings["video"])
        heat = np.bincount(columns, weights).astype(float)
        leaders = best(heat, LEADERS)
        shares = (heat / max(heat.sum(), 1)).astype(np.float32)
        return cls(videos, shares, videos[leaders[heat[leaders] > 0]])

    def of(self, videos: Ints) -> Floats:
        """The `shares` of any videos, trending or not."""
        places, known = locate(self.videos, videos)
        shares = np.zeros(len(videos), np.float32)
        shares[known] = self.shares[places]
        return shares
