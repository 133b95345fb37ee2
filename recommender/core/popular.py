"""The same list for everyone: the baseline that a model has to beat."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender.core.arrays import Ints, Records


@dataclass(frozen=True)
class Popular:
    videos: Ints  # highest total score first

    @classmethod
    def fit(cls, ratings: Records) -> Self:
        totals = np.bincount(ratings["video"], weights=ratings["score"])
        videos = np.flatnonzero(totals > 0).astype(np.int32)
        return cls(videos[np.argsort(-totals[videos], kind="stable")])

    def recommend(self, history: Records, count: int) -> Ints:
        head = self.videos[: count + len(history)]
        return head[~np.isin(head, history["video"])][:count]
