"""Scores recommendations against ratings that the model was not shown."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender.core.arrays import Floats, Ints, Records
from recommender.core.metrics import ndcg
from recommender.core.ratings import endorsement

DEPTH = 20  # about one page
HELD_SHARE = 0.2
MOST_HELD = 10
MOST_JUDGES = 10_000  # more viewers would cost time without changing a choice
FEWEST_JUDGES = 10


@dataclass(frozen=True)
class Holdout:
    """The latest ratings of the viewers who were here last, the judges, set aside from the rest."""

    train: Records
    held: Records
    judges: Ints

    @classmethod
    def split(cls, ratings: Records) -> Self | None:
        """None where too few viewers have enough history to judge a model."""
        _, starts, sizes = np.unique(ratings["viewer"], return_index=True, return_counts=True)
        eligible = np.random.default_rng(0).permutation(np.flatnonzero(sizes > 2))
        last_seen = np.maximum.reduceat(ratings["at"], starts)[eligible]
        eligible = eligible[np.argsort(last_seen, kind="stable")[-MOST_JUDGES:]]
        is_held = np.zeros(len(ratings), bool)
        for start, size in zip(starts[eligible], sizes[eligible], strict=True):
            by_time = np.argsort(ratings["at"][start : start + size], kind="stable")
            is_held[start + by_time[-min(MOST_HELD, max(1, round(size * HELD_SHARE))) :]] = True
        return cls._judged(ratings[~is_held], ratings[is_held])

    def histories(self) -> list[Records]:
        """What the model may know of each judge."""
        return by_viewer(self.train, self.judges)

    def scores(self, lists: Iterable[Ints]) -> Floats:
        """The NDCG of each judge's list. A held video's gain is its endorsement."""
        pairs = zip(lists, by_viewer(self.held, self.judges), strict=True)
        return np.array([ndcg(top, held["video"], endorsement(held), DEPTH) for top, held in pairs])

    def after(self, moment: int) -> Self | None:
        """Only the held ratings later than `moment`. The others become history."""
        later = self.held["at"] > moment
        train = np.concatenate([self.train, self.held[~later]])
        return self._judged(train[np.argsort(train["viewer"], kind="stable")], self.held[later])

    @classmethod
    def _judged(cls, train: Records, held: Records) -> Self | None:
        judges = np.unique(held["viewer"][endorsement(held) > 0])
        return cls(train, held, judges) if len(judges) >= FEWEST_JUDGES else None


def by_viewer(ratings: Records, viewers: Ints) -> list[Records]:
    column = np.ascontiguousarray(ratings["viewer"])
    starts, ends = np.searchsorted(column, viewers), np.searchsorted(column, viewers, "right")
    return [ratings[start:end] for start, end in zip(starts, ends, strict=True)]
