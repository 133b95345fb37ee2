"""Chooses the ranking loss's two settings. The best pair differs widely between sites."""

from collections.abc import Callable
from functools import cache

from recommender.core.lfm import Loss

REGULARIZATIONS = [0.5 * 2**step for step in range(13)]
CONFIDENCES = [0.125 * 2**step for step in range(10)]
STARTS = [(6, 3), (10, 8)]  # sparse logs can have a second, higher peak far up the ridge
# Good pairs lie along a ridge where both grow together, so the climb may step along it.
MOVES = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1)]


def choose_loss(judge: Callable[[Loss], float]) -> Loss:
    """Climb the grid to a pair that `judge` scores above its neighbours."""

    def loss_at(point: tuple[int, int]) -> Loss:
        return Loss("ranking", REGULARIZATIONS[point[0]], CONFIDENCES[point[1]])

    @cache
    def score(point: tuple[int, int]) -> float:
        inside = 0 <= point[0] < len(REGULARIZATIONS) and 0 <= point[1] < len(CONFIDENCES)
        return judge(loss_at(point)) if inside else -1

    here = max(STARTS, key=score)
    for stride in (2, 1):  # long strides first step over the hold-out's noise
        while True:
            around = [(here[0] + stride * i, here[1] + stride * j) for i, j in MOVES]
            better = max(around, key=score)
            if score(better) <= score(here):
                break
            here = better
    return loss_at(here)
