"""Array types and look-ups that the algorithms share."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Records = NDArray[Any]

NO_IDS: Ints = np.empty(0, np.int32)
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def locate(sorted_ids: Ints, ids: Ints) -> tuple[Ints, Mask]:
    """Where the known ones of `ids` stand in `sorted_ids`, and which of them are known."""
    if not len(sorted_ids):
        return NO_IDS, np.zeros(len(ids), bool)
    places = np.searchsorted(sorted_ids, ids).clip(max=len(sorted_ids) - 1)
    known = sorted_ids[places] == ids
    return places[known], known


def places_in(among: Ints, ids: Ints) -> Ints:
    """Each id's place in `among`, which may be in any order, or -1: a table, not a search.

    An id that `among` repeats gets one of its places, the same every time.
    """
    table = np.zeros(int(among.max(initial=0)) + 2, np.int32)
    table[among] = np.arange(1, len(among) + 1)
    return table.take(ids, mode="clip") - 1


def compact(ids: Ints) -> tuple[Ints, Ints]:
    """The distinct ids in order, and each id's place among them: `np.unique` without a sort."""
    present = np.bincount(ids).astype(bool)
    places = np.cumsum(present, dtype=np.int32) - 1
    return np.flatnonzero(present).astype(np.int32), places[ids]


def spans(starts: Ints, ends: Ints) -> Ints:
    """`arange(start, end)` of every pair, joined."""
    lengths = ends - starts
    offsets = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    return offsets + np.arange(len(offsets))


def best(scores: Floats, count: int) -> Ints:
    """The places of the `count` highest scores along the last axis, highest first."""
    if count >= scores.shape[-1]:
        return np.argsort(-scores, axis=-1, kind="stable")
    places = np.argpartition(scores, -count, axis=-1)[..., -count:]
    order = np.argsort(-np.take_along_axis(scores, places, axis=-1), axis=-1)
    return np.take_along_axis(places, order, axis=-1)


@contextmanager
def all_cores() -> Iterator[ThreadPoolExecutor]:
    """A thread for each core. Unlike process pools and numba's own, it works in a Celery worker."""
    # BLAS threads would fight these for the same cores.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(CORES) as pool:
        yield pool
