"""Item-based collaborative filtering: the cosine between videos over positive feedback.

A viewer with positive feedback on a video is its fan, and

    cosine(a, b) = fans in common / sqrt(fans of a * fans of b)

A row of cosines is computed when it is asked for, from a stored matrix of fans and the changes
since. So it is exact, it needs no videos x videos table, and a new like counts without training.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender.core.arrays import NO_IDS, Floats, Ints, Mask, Records, best, locate, spans
from recommender.core.ratings import is_positive, pair_keys

CHANGE = np.dtype([("viewer", "i4"), ("video", "i4"), ("sign", "i1")])
NO_CHANGES = np.empty(0, CHANGE)


@dataclass(frozen=True)
class Fans:
    """Who is a fan of what, sorted both ways."""

    pairs: Ints  # viewer << 32 | video, ascending
    starts: Ints  # the fans of video v are viewers[starts[v] : starts[v + 1]]
    viewers: Ints

    @classmethod
    def fit(cls, ratings: Records) -> Self:
        liked = ratings[is_positive(ratings)]
        starts = np.concatenate([[0], np.cumsum(np.bincount(liked["video"]))])
        return cls(pair_keys(liked), starts, liked["viewer"][np.argsort(liked["video"])])

    def changes(self, cells: Records, positive: Mask) -> Records:
        """The CHANGEs that bring these cells, each a viewer and a video, to their state now."""
        differs = locate(self.pairs, pair_keys(cells))[1] != positive
        changes = np.empty(differs.sum(), CHANGE)
        changes["viewer"], changes["video"] = cells["viewer"][differs], cells["video"][differs]
        changes["sign"] = np.where(positive[differs], 1, -1)
        return changes


class ItemCF:
    def __init__(self, fans: Fans, changes: Records) -> None:
        self.fans, self.changes = fans, changes
        stored = np.diff(fans.starts)
        self.fan_counts = np.bincount(changes["video"], changes["sign"], minlength=len(stored))
        self.fan_counts[: len(stored)] += stored

    def similar(self, video: int) -> tuple[Ints, Floats]:
        """Every video that shares a fan with this one, and their cosines, highest first."""
        videos, cosines = self._cosine_sums(np.array([video]))
        order = np.argsort(-cosines, kind="stable")
        return videos[order], cosines[order]

    def recommend(self, history: Records, count: int) -> Ints:
        """The videos most similar to all that the viewer is a fan of, less those in `history`."""
        videos, scores = self._cosine_sums(history["video"][is_positive(history)])
        unseen = ~np.isin(videos, history["video"])
        return videos[unseen][best(scores[unseen], count)]

    def _cosine_sums(self, seeds: Ints) -> tuple[Ints, Floats]:
        """The other videos that share a fan with a seed, and the sum of their cosines to them."""
        seeds = seeds[seeds < len(self.fan_counts)]
        seeds = np.unique(seeds[self.fan_counts[seeds] > 0])
        if not len(seeds):
            return NO_IDS, np.empty(0)
        viewers, weights = self._fans_of(seeds, self.fan_counts[seeds] ** -0.5)
        videos, shared = self._liked_by(viewers, weights)
        other = ~np.isin(videos, seeds)
        return videos[other], shared[other] / np.sqrt(self.fan_counts[videos[other]])

    def _fans_of(self, videos: Ints, weights: Floats) -> tuple[Ints, Floats]:
        edges = self.fans.starts
        starts, ends = edges.take(videos, mode="clip"), edges.take(videos + 1, mode="clip")
        places, changed = locate(videos, self.changes["video"])
        return _totals(
            [self.fans.viewers[spans(starts, ends)], self.changes["viewer"][changed]],
            [np.repeat(weights, ends - starts), weights[places] * self.changes["sign"][changed]],
        )

    def _liked_by(self, viewers: Ints, weights: Floats) -> tuple[Ints, Floats]:
        pairs = self.fans.pairs
        starts, ends = pairs.searchsorted(viewers << 32), pairs.searchsorted((viewers + 1) << 32)
        places, changed = locate(viewers, self.changes["viewer"])
        return _totals(
            [pairs[spans(starts, ends)] & 0xFFFFFFFF, self.changes["video"][changed]],
            [np.repeat(weights, ends - starts), weights[places] * self.changes["sign"][changed]],
        )


def _totals(ids: list[Ints], weights: list[Floats]) -> tuple[Ints, Floats]:
    """The ids, ascending, whose weights add up to more than rounding leaves of an undone like."""
    sums = np.bincount(np.concatenate(ids), np.concatenate(weights))
    found = np.flatnonzero(sums > 1e-9)
    return found, sums[found].astype(float)
