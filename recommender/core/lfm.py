"""The latent factor model: its loss, and the lists that a fitted model gives.

    loss = sum over rated cells    w * (t - viewer . video)^2
         + sum over unrated cells  w0 * (viewer . video)^2
         + regularization * (|viewer factors|^2 + |video factors|^2)

Fitting lives in `descent`, so that serving never imports numba.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from recommender.core.arrays import CORES, NO_IDS, Floats, Ints, Records, all_cores, best, locate
from recommender.core.ratings import endorsement

FACTORS = 50
SCORES_PER_BLOCK = 1 << 20  # small enough to stay in the processor's cache


@dataclass(frozen=True)
class Loss:
    """`ranking` also learns from the videos that a viewer passed over; `paper` does not."""

    name: str = "ranking"
    regularization: float = 1.0
    confidence: float = 1.0  # how fast w grows with the size of a score

    @property
    def unrated_weight(self) -> float:
        return 0.0 if self.name == "paper" else 1.0

    def cells(self, ratings: Records) -> tuple[Floats, Floats]:
        """The target t and the weight w of each rated cell."""
        scores = ratings["score"].astype(np.float32)
        if self.name == "paper":
            return scores, np.ones_like(scores)
        endorsed = endorsement(ratings)
        sizes = np.maximum(endorsed, -scores)
        return (endorsed > 0).astype(np.float32), 1 + self.confidence * sizes


@dataclass(frozen=True)
class LatentFactors:
    viewers: Ints  # (viewers,), ascending
    videos: Ints  # (videos,), ascending
    viewer_factors: Floats  # (viewers, FACTORS)
    video_factors: Floats  # (videos, FACTORS)
    loss: Loss

    def recommend(self, history: Records, count: int) -> Ints:
        """The best videos for the viewer whose ratings are `history`, less those in it."""
        row, known = locate(self.viewers, history["viewer"][:1])
        taste = self.viewer_factors[row[0]] if known.any() else self.solve(history)
        return self.recommend_for(taste, history, count)

    def recommend_for(self, taste: Floats, history: Records, count: int) -> Ints:
        if not taste.any():
            return NO_IDS
        scores = self.video_factors @ taste
        scores[locate(self.videos, history["video"])[0]] = -np.inf
        return self._best_videos(scores[np.newaxis], count)[0]

    def solve(self, history: Records) -> Floats:
        """The factors that minimise the loss for one history, with the videos' held fixed."""
        return self.solve_weighted(history, np.ones((1, len(history)), np.float32)).ravel()

    def solve_weighted(self, history: Records, shares: Floats) -> Floats:
        """A solution for each row of `shares`: how much each rating counts, from 0 (unrated)."""
        columns, known = locate(self.videos, history["video"])
        targets, weights = self.loss.cells(history)
        bend = (shares * (weights - self.loss.unrated_weight))[:, known]
        pull = (shares * weights * targets)[:, known]
        rated = self.video_factors.take(columns, axis=0)
        curvature = self._curvature + (rated.T * bend[:, np.newaxis]) @ rated
        factors = np.linalg.solve(curvature, (pull @ rated)[..., np.newaxis])
        return factors[..., 0].astype(np.float32)

    def factors_of(self, videos: Ints) -> Floats:
        """A row for each video: zeros for one that the model does not know."""
        rows, known = locate(self.videos, videos)
        factors = np.zeros((len(videos), FACTORS), np.float32)
        factors[known] = self.video_factors.take(rows, axis=0)
        return factors

    def recommend_all(
        self, viewers: Ints, ratings: Records, count: int
    ) -> Iterator[tuple[int, Ints]]:
        """Each of these fitted viewers with their best videos, less those in `ratings`."""
        rated_by = np.ascontiguousarray(ratings["viewer"])

        def lists(block: Ints) -> list[Ints]:
            scores = self.viewer_factors[locate(self.viewers, block)[0]] @ self.video_factors.T
            first, last = np.searchsorted(rated_by, [block[0], block[-1] + 1])
            rows, in_block = locate(block, rated_by[first:last])
            columns, known = locate(self.videos, ratings["video"][first:last][in_block])
            scores[rows[known], columns] = -np.inf
            return self._best_videos(scores, count)

        size = max(16, SCORES_PER_BLOCK // max(1, len(self.videos)))
        blocks = [viewers[start : start + size] for start in range(0, len(viewers), size)]
        with all_cores() as pool:
            # A few blocks at a time, so that a slow reader does not pile up finished lists.
            for start in range(0, len(blocks), 8 * CORES):
                batch = blocks[start : start + 8 * CORES]
                for block, found in zip(batch, pool.map(lists, batch), strict=True):
                    yield from zip(block.tolist(), found, strict=True)

    def only(self, videos: Ints) -> Self:
        """The same viewers' tastes, over just these videos."""
        kept = np.isin(self.videos, videos)
        return type(self)(
            self.viewers,
            self.videos[kept],
            self.viewer_factors,
            self.video_factors[kept],
            self.loss,
        )

    @classmethod
    def empty(cls) -> Self:
        no_factors = np.empty((0, FACTORS), np.float32)
        return cls(NO_IDS, NO_IDS, no_factors, no_factors, Loss())

    @cached_property
    def _curvature(self) -> Floats:
        return shared_curvature(self.video_factors, self.loss)

    def _best_videos(self, scores: Floats, count: int) -> list[Ints]:
        columns = best(scores, count)
        lengths = (np.take_along_axis(scores, columns, axis=1) > -np.inf).sum(axis=1)
        return [row[:length] for row, length in zip(self.videos[columns], lengths, strict=True)]


def shared_curvature(factors: Floats, loss: Loss) -> Floats:
    """The part of the Hessian that every row on the other side has in common.

    The unrated cells enter the loss only through this Gram matrix, so they are never visited.
    """
    gram = (factors.T @ factors).astype(np.float64)
    return loss.unrated_weight * gram + loss.regularization * np.eye(len(gram))
