"""Each viewer's endorsed videos in the order of watching, and training batches drawn from them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from recommender.core.arrays import Floats, Ints, Records, compact
from recommender.core.ratings import endorsement

BATCH = 512
NEGATIVES = 128  # shared by the whole batch
NEGATIVE_POWER = 0.75  # of a video's count: rare videos are drawn more often than they are played
HORIZON = 3  # the target is one of the next few videos, as a page is good for more than one play
DROPOUT = 0.2  # the share of a history that is hidden


class Batch(NamedTuple):
    """Videos are rows of `Sequences.videos`."""

    history: Ints  # (BATCH, window), newest first
    present: Floats  # (BATCH, window), 0 for padding
    targets: Ints  # (BATCH,)
    negatives: Ints  # (NEGATIVES,)
    target_log_rates: Floats  # the log of the chance of being drawn as a negative
    negative_log_rates: Floats


@dataclass(frozen=True)
class Sequences:
    videos: Ints  # ascending
    rows: Ints  # places in `videos`, by viewer, then time
    edges: Ints  # the n-th viewer's are rows[edges[n] : edges[n + 1]]

    @classmethod
    def of(cls, ratings: Records) -> Self:
        kept = endorsement(ratings) > 0
        viewers = ratings["viewer"][kept]
        order = np.lexsort((ratings["at"][kept], viewers))
        edges = np.flatnonzero(np.diff(viewers[order], prepend=-1, append=-1))
        return cls(*compact(ratings["video"][kept][order]), edges)

    @property
    def samples(self) -> int:
        """Every video but a viewer's first has a history to be predicted from."""
        return len(self.rows) - len(self.edges[1:])

    @property
    def batches_per_epoch(self) -> int:
        return -(-self.samples // BATCH)

    def counts(self) -> Ints:
        return np.bincount(self.rows)

    def batches(self, window: int, random: np.random.Generator) -> Iterator[Batch]:
        """Shuffled epochs, without end. Only one batch at a time is spelled out."""
        rates = self.counts() ** NEGATIVE_POWER
        rates /= rates.sum()
        cumulative, log_rates = np.cumsum(rates)[:-1], np.log(rates, dtype=np.float32)
        cuts = np.delete(np.arange(len(self.rows), dtype=np.int32), self.edges[:-1])
        while True:
            random.shuffle(cuts)
            for places in np.resize(cuts, (self.batches_per_epoch, BATCH)):
                following = np.searchsorted(self.edges, places, "right")
                starts, ends = self.edges[following - 1], self.edges[following]
                before = places[:, np.newaxis] - 1 - np.arange(window)
                shown = (before >= starts[:, np.newaxis]) & (random.random(before.shape) > DROPOUT)
                targets = self.rows[random.integers(places, np.minimum(places + HORIZON, ends))]
                # Drawn independently: a mixture learns to exploit any pattern among the negatives.
                negatives = np.searchsorted(cumulative, random.random(NEGATIVES))
                yield Batch(
                    self.rows.take(before, mode="clip"),
                    shown.astype(np.float32),
                    targets,
                    negatives,
                    log_rates[targets],
                    log_rates[negatives],
                )
