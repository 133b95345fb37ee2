"""Ordered neighbours: what is watched soon after, and soon before, each video.

Two videos that one viewer endorsed a few steps apart are linked, by a weight that falls with the
distance. Each kind of link has its own fall, and its sum is normalised like the cosine.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from recommender.core.arrays import NO_IDS, Floats, Ints, Mask, Records, best, places_in, spans
from recommender.core.ratings import endorsement

REACH = 20
WIDTH = 200  # neighbours kept for each video
MOST_RATINGS = 4_000_000  # the latest; older ones would cost time and say little about today
RATINGS_PER_BLOCK = 10_000

STEPS = np.concatenate([np.arange(-REACH, 0), np.arange(1, REACH + 1)])
KINDS = {
    "next": (STEPS == 1) * 1.0,
    "after": (STEPS > 0) * 0.7 ** (abs(STEPS) - 1),
    "before": (STEPS < 0) * 0.7 ** (abs(STEPS) - 1),
    "around": 0.2 * 0.95 ** (abs(STEPS) - 1),
}
STEP_WEIGHTS = np.stack(list(KINDS.values()), axis=1).astype(np.float32)
STEP_BITS = len(STEPS).bit_length()
CLOSENESS = np.array([0, 1, 0.3, 1], np.float32)  # the kinds' shares in one measure of a link
SHRINK = 50  # added to each count, so that a chance meeting of two rare videos stays weak


@dataclass(frozen=True)
class Links:
    """The neighbours of some seed videos, one entry for each seed and neighbour."""

    seeds: Ints
    rows: Ints  # each entry's place in `seeds`
    videos: Ints
    strengths: Floats  # (entries, KINDS)

    def to(self, videos: Ints) -> Floats:
        """The strengths as a full (seeds, KINDS, videos) grid, for a few distinct videos."""
        columns = places_in(videos, self.videos)
        found = np.flatnonzero(columns >= 0)
        grid = np.zeros((len(self.seeds), len(KINDS), len(videos)), np.float32)
        grid[self.rows[found], :, columns[found]] = self.strengths.take(found, axis=0)
        return grid


@dataclass(frozen=True)
class Neighbours:
    starts: Ints  # the neighbours of video v are videos[starts[v] : starts[v + 1]]
    videos: Ints
    strengths: Floats  # (len(videos), KINDS)

    @classmethod
    def empty(cls) -> Self:
        return cls(np.zeros(1, np.int64), NO_IDS, np.empty((0, len(KINDS)), np.float32))

    @classmethod
    def fit(cls, ratings: Records) -> Self:
        ratings = _latest_endorsed(ratings)
        if not len(ratings):
            return cls.empty()
        order = np.lexsort((ratings["at"], ratings["viewer"]))
        # The padding belongs to no viewer, so that a step past either end finds nothing.
        viewers = np.pad(ratings["viewer"][order], REACH, constant_values=-1)
        videos = np.pad(ratings["video"][order], REACH)
        places = np.argsort(videos[REACH:-REACH]) + REACH
        counts = np.bincount(videos[places])
        norms = ((counts + SHRINK) ** -0.5).astype(np.float32)

        # Blocks end where a video does, so that each can be pruned by itself.
        cuts = np.unique(np.searchsorted(videos[places], videos[places[::RATINGS_PER_BLOCK]]))
        sizes = np.zeros(len(counts) + 1, np.int64)
        found, strengths = [], []
        for first, last in pairwise([*cuts, len(places)]):
            seeds, others, sums = _sum_links(viewers, videos, places[first:last])
            cosines = sums * (norms[seeds] * norms[others])[:, np.newaxis]
            kept = _closest(seeds, cosines @ CLOSENESS)
            np.add.at(sizes, seeds[kept] + 1, 1)
            found.append(others[kept].astype(np.int32))
            strengths.append(cosines.take(kept, axis=0))
        return cls(np.cumsum(sizes), np.concatenate(found), np.concatenate(strengths))

    def knows(self, videos: Ints) -> Mask:
        return np.asarray(
            self.starts.take(videos + 1, mode="clip") > self.starts.take(videos, mode="clip")
        )

    def of(self, seeds: Ints) -> Links:
        starts, ends = (self.starts.take(edge, mode="clip") for edge in (seeds, seeds + 1))
        entries = spans(starts, ends)
        return Links(
            seeds,
            np.repeat(np.arange(len(seeds)), ends - starts),
            self.videos.take(entries),
            self.strengths.take(entries, axis=0),
        )


def _latest_endorsed(ratings: Records) -> Records:
    kept = np.flatnonzero(endorsement(ratings) > 0)
    if len(kept) > MOST_RATINGS:
        kept = kept[np.argpartition(ratings["at"][kept], -MOST_RATINGS)[-MOST_RATINGS:]]
        kept.sort()
    return ratings.take(kept)


def _sum_links(viewers: Ints, videos: Ints, places: Ints) -> tuple[Ints, Ints, Floats]:
    """Each pair of a video at `places` and one within reach, in order, and its summed weights."""
    from scipy import sparse  # only fitting needs it, and it is slow to import

    others = places[:, np.newaxis] + STEPS
    bits = int(videos.max()).bit_length()
    # Seed, neighbour and step in one integer: sorting those is far faster than an argsort.
    keys = videos[places, np.newaxis].astype(np.int64) << bits | videos[others]
    keys = keys << STEP_BITS | np.arange(len(STEPS))
    keys = np.sort(keys[viewers[others] == viewers[places, np.newaxis]])
    pairs, steps = keys >> STEP_BITS, keys & (1 << STEP_BITS) - 1
    starts = np.flatnonzero(np.diff(pairs, prepend=-1))
    step_counts = sparse.csr_array(
        (np.ones(len(keys), np.float32), steps, np.append(starts, len(keys))),
        shape=(len(starts), len(STEPS)),
    )
    pairs = pairs[starts]
    return pairs >> bits, pairs & (1 << bits) - 1, step_counts @ STEP_WEIGHTS


def _closest(seeds: Ints, closeness: Floats) -> Ints:
    """The places of each seed's WIDTH closest links."""
    edges = np.flatnonzero(np.diff(seeds, prepend=-1, append=-1))
    rows = [first + best(closeness[first:last], WIDTH) for first, last in pairwise(edges)]
    return np.concatenate([NO_IDS, *rows])
