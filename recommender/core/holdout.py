"""Scores recommendations against ratings that the model was not shown."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender.core.arrays import Ints, Records, locate

DEPTH = 20  # about one page
HELD_SHARE = 0.2
MOST_HELD = 10
MOST_JUDGES = 4000  # more viewers would cost time without changing a choice
FEWEST_JUDGES = 10


@dataclass(frozen=True)
class Holdout:
    """The latest ratings of a sample of viewers, the judges, set aside from the rest."""

    train: Records
    held: Records
    judges: Ints

    @classmethod
    def split(cls, ratings: Records) -> Self | None:
        """None where too few viewers have enough history to judge a model."""
        _, starts, sizes = np.unique(ratings["viewer"], return_index=True, return_counts=True)
        eligible = np.random.default_rng(0).permutation(np.flatnonzero(sizes > 2))[:MOST_JUDGES]
        is_held = np.zeros(len(ratings), bool)
        for start, size in zip(starts[eligible], sizes[eligible], strict=True):
            by_time = np.argsort(ratings["at"][start : start + size], kind="stable")
            is_held[start + by_time[-min(MOST_HELD, max(1, round(size * HELD_SHARE))) :]] = True
        held = ratings[is_held & (ratings["score"] > 0)]
        judges = np.unique(held["viewer"])
        return cls(ratings[~is_held], held, judges) if len(judges) >= FEWEST_JUDGES else None

    def histories(self) -> list[Records]:
        """What the model may know of each judge."""
        return by_viewer(self.train, self.judges)

    def ndcg(self, lists: Iterable[Ints]) -> float:
        """The mean NDCG of the judges' lists. A held video's gain is its score."""
        discounts = 1 / np.log2(np.arange(DEPTH) + 2)
        total = 0.0
        for held, videos in zip(by_viewer(self.held, self.judges), lists, strict=True):
            places, hit = locate(held["video"], videos[:DEPTH])
            ideal = np.sort(held["score"])[::-1][:DEPTH]
            found = held["score"][places] @ discounts[: len(hit)][hit]
            total += float(found / (ideal @ discounts[: len(ideal)]))
        return float(total / len(self.judges))


def by_viewer(ratings: Records, viewers: Ints) -> list[Records]:
    column = np.ascontiguousarray(ratings["viewer"])
    starts, ends = np.searchsorted(column, viewers), np.searchsorted(column, viewers, "right")
    return [ratings[start:end] for start, end in zip(starts, ends, strict=True)]
