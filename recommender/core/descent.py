"""Fits the latent factor model by gradient descent.

A sweep moves every viewer's factors one step down the gradient, then every video's. The step is
taken in coordinates where the curvature that all rows share is the identity, and its length is
the exact minimum along the gradient, so there is no learning rate to choose. Momentum carries
the factors along the loss's long, flat valleys; a sweep that overshoots is thrown away.
"""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import pairwise

import numba
import numpy as np
from scipy import sparse

from recommender.core.arrays import CORES, Floats, Ints, Records, all_cores, compact, locate
from recommender.core.errors import Diverged
from recommender.core.lfm import FACTORS, LatentFactors, Loss, shared_curvature

WIDTH = 64  # rows are padded with zeros to fill whole vector registers

PAPER_TOLERANCE = 1e-8  # an absolute change, which takes double precision to see
PAPER_MOST_SWEEPS = 20_000
RANKING_TOLERANCE = 1e-3  # a share of what the model explains; lists have settled by then
RANKING_MOST_SWEEPS = 40


@dataclass(frozen=True)
class Fit:
    model: LatentFactors
    losses: list[float]  # after each sweep


@dataclass(frozen=True)
class Side:
    """The rated cells grouped by viewer, or by video, as a compressed sparse row matrix."""

    starts: Ints
    others: Ints
    cells: Ints  # each entry's place in the ratings


class Problem:
    """A rating matrix laid out for descent, which any number of fits can share."""

    def __init__(self, ratings: Records) -> None:
        self.ratings = ratings
        self.viewers, rows = compact(ratings["viewer"])
        self.videos, columns = compact(ratings["video"])
        starts = np.searchsorted(rows, np.arange(len(self.viewers) + 1)).astype(np.int32)
        cells = np.arange(len(ratings), dtype=np.int32)
        by_video = sparse.csr_array((cells, columns, starts)).tocsc()
        self.by_viewer = Side(starts, columns, cells)
        self.by_video = Side(by_video.indptr, by_video.indices, by_video.data)

    def fit(
        self,
        loss: Loss,
        *,
        start: LatentFactors | None = None,
        on_sweep: Callable[[float], None] = lambda _: None,
    ) -> Fit:
        """Descend from random factors, or from those of `start`, until the loss settles."""
        paper = loss.name == "paper"
        dtype = np.float64 if paper else np.float32
        viewers = np.zeros((len(self.viewers), WIDTH), dtype)
        videos = np.zeros((len(self.videos), WIDTH), dtype)
        videos[:, :FACTORS] = np.random.default_rng(0).normal(0, 0.1, (len(videos), FACTORS))
        if start is not None:
            rows, known = locate(start.viewers, self.viewers)
            viewers[known, :FACTORS] = start.viewer_factors[rows]
            rows, known = locate(start.videos, self.videos)
            videos[known, :FACTORS] = start.video_factors[rows]

        # Each rated cell adds bend * p^2 - 2 * pull * p + w * t^2, beyond what it would unrated.
        targets, weights = loss.cells(self.ratings)
        bend, pull = weights - np.float32(loss.unrated_weight), weights * targets
        constant = float(np.sum(pull * targets, dtype=np.float64))
        move_viewers = _Mover(self.by_viewer, bend, pull, loss)
        move_videos = _Mover(self.by_video, bend, pull, loss)

        losses: list[float] = []
        viewers_before, videos_before = viewers, videos
        streak = 0  # sweeps since momentum last overshot
        with all_cores() as pool:
            for _ in range(PAPER_MOST_SWEEPS if paper else RANKING_MOST_SWEEPS):
                momentum = streak / (streak + 3)
                new_viewers = viewers + momentum * (viewers - viewers_before)
                new_videos = videos + momentum * (videos - videos_before)
                move_viewers(new_viewers, new_videos, pool)
                value = constant + move_videos(new_videos, new_viewers, pool)
                value += loss.regularization * float(np.vdot(new_viewers, new_viewers))
                if streak and value > losses[-1]:
                    streak = 0
                    continue
                viewers_before, viewers = viewers, new_viewers
                videos_before, videos = videos, new_videos
                streak += 1
                losses.append(value)
                on_sweep(value)
                tolerance = PAPER_TOLERANCE if paper else RANKING_TOLERANCE * (constant - value)
                if len(losses) > 1 and losses[-2] - value < tolerance:
                    break

        viewers, videos = (side[:, :FACTORS].astype(np.float32) for side in (viewers, videos))
        return Fit(LatentFactors(self.viewers, self.videos, viewers, videos, loss), losses)


class _Mover:
    """Moves the factors of one side while the other side stands still."""

    def __init__(self, side: Side, bend: Floats, pull: Floats, loss: Loss) -> None:
        self.side, self.loss = side, loss
        self.bend, self.pull = bend[side.cells], pull[side.cells]
        # Blocks of equal work, not of equal rows: a few videos hold most of the cells.
        shares = np.linspace(0, side.starts[-1], CORES + 1)
        self.blocks = list(pairwise(np.searchsorted(side.starts, shares)))

    def __call__(self, factors: Floats, fixed: Floats, pool: Executor) -> float:
        """Step `factors` in place. Returns the part of the loss that depends on them."""
        root = np.linalg.cholesky(shared_curvature(fixed, self.loss))
        whiten, restore = root.astype(fixed.dtype), np.linalg.inv(root).astype(fixed.dtype)
        others = fixed @ restore.T

        def move(block: tuple[int, int]) -> float:
            first, last = block
            rows = factors[first:last] @ whiten
            starts = self.side.starts[first : last + 1]
            value = step_rows(rows, others, starts, self.side.others, self.bend, self.pull)
            np.matmul(rows, restore, out=factors[first:last])
            return value

        value = sum(pool.map(move, self.blocks))
        if not np.isfinite(value):
            raise Diverged("The loss is no longer a finite number.")
        return value


# Sums may be reordered, which lets them use vector instructions; NaN keeps its meaning.
@numba.njit(nogil=True, cache=True, fastmath={"reassoc", "contract"}, error_model="numpy")
def step_rows(
    rows: Floats, others: Floats, starts: Ints, columns: Ints, bend: Floats, pull: Floats
) -> float:
    """One exact line-search step for each row x on  x.x + sum(bend * p^2 - 2 * pull * p)."""
    zero = rows.dtype.type(0)
    gradient = np.empty(WIDTH, rows.dtype)  # half of it: the line search sets the scale
    total = 0.0
    for row in range(len(rows)):
        x = rows[row]
        for k in range(WIDTH):
            gradient[k] = x[k]
            total += x[k] * x[k]
        for cell in range(starts[row], starts[row + 1]):
            other = others[columns[cell]]
            prediction = zero
            for k in range(WIDTH):
                prediction += x[k] * other[k]
            error = bend[cell] * prediction - pull[cell]
            total += (error - pull[cell]) * prediction
            for k in range(WIDTH):
                gradient[k] += error * other[k]

        slope = zero
        for k in range(WIDTH):
            slope += gradient[k] * gradient[k]
        curvature = slope
        for cell in range(starts[row], starts[row + 1]):
            other = others[columns[cell]]
            along = zero
            for k in range(WIDTH):
                along += gradient[k] * other[k]
            curvature += bend[cell] * along * along

        if curvature > 0:
            step = slope / curvature
            total -= float(step * slope)
            for k in range(WIDTH):
                x[k] -= step * gradient[k]
    return total
