"""Scores a catalogue against a few vectors: all of it, or with Faiss only the nearest part."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple, Self

import numpy as np

from recommender.core.arrays import Floats, Ints, best

INDEX_FROM = 20_000  # videos; `benchmarks.capiptv_speed` measures where Faiss starts to win
TRIAL_VECTORS = 64
TRIAL_DEPTH = 200
TRIAL_RECALL = 0.97  # leaves a margin over the 95% that real requests must get
MOST_PROBED = 0.25  # the share of the index beyond which the exact product is faster
MOST_FOUND = 0.03  # and likewise, the share of the catalogue that one vector may ask for
PROBE_GROWTH = 1.25
VIDEOS_PER_CENTRE = 40  # in clustering: about the fewest that Faiss accepts without a warning
BACKGROUND = 1000  # videos that stand in for all those that the index did not return


class Found(NamedTuple):
    rows: Ints
    logits: Floats  # (vectors, rows)
    stands_for: Floats  # how many videos each row counts as, in a sum over the whole catalogue


@dataclass(frozen=True)
class Catalogue:
    embeddings: Floats
    biases: Floats
    index: Any = None  # Faiss's

    @classmethod
    def of(cls, embeddings: Floats, biases: Floats, sample: Callable[[int], Floats]) -> Self:
        """Indexed where that is faster and Faiss is installed. `sample` gives typical vectors."""
        exact = cls(embeddings, biases)
        if len(biases) < INDEX_FROM or not find_spec("faiss"):
            return exact
        return exact.indexed(sample(TRIAL_VECTORS))

    def indexed(self, trials: Floats) -> Self:
        """With the fewest probes that find the trials' nearest videos, or exact if none do."""
        faiss = import_module("faiss")
        points = np.column_stack([self.embeddings, self.biases])
        lists = round(len(points) ** 0.5)
        index = faiss.index_factory(points.shape[1], f"IVF{lists},Flat", faiss.METRIC_INNER_PRODUCT)
        # Plain k-means: by inner product, the longest centres would take most of the videos.
        clusters = faiss.Kmeans(
            points.shape[1],
            lists,
            min_points_per_centroid=1,
            max_points_per_centroid=VIDEOS_PER_CENTRE,
        )
        clusters.train(points)
        index.quantizer.add(clusters.centroids)
        index.is_trained = True
        homes = clusters.assign(points)[1]
        index.add_core(len(points), faiss.swig_ptr(points), None, faiss.swig_ptr(homes))

        wanted = [best(self._logits(trial, slice(None)), TRIAL_DEPTH) for trial in trials]
        while index.nprobe <= MOST_PROBED * lists:
            found = _nearest(index, trials, TRIAL_DEPTH)
            if np.mean(list(map(np.isin, wanted, found))) >= TRIAL_RECALL:
                return type(self)(self.embeddings, self.biases, index)
            index.nprobe = int(index.nprobe * PROBE_GROWTH) + 1
        return self

    def search(self, vectors: Floats, count: int) -> Found:
        """Rows that include each vector's `count` nearest, scored against every vector."""
        size = len(self.biases)
        if self.index is not None and count <= MOST_FOUND * size:
            nearest = _nearest(self.index, vectors, count)
            if nearest.min() >= 0:  # otherwise the probed lists were too short for this count
                stride = max(1, size // BACKGROUND)
                stands_for = np.zeros(size, np.float32)
                stands_for[::stride] = stride
                stands_for[nearest] = 1
                rows = np.flatnonzero(stands_for > 0)
                return Found(rows, self._logits(vectors, rows), stands_for[rows])
        return Found(np.arange(size), self._logits(vectors, slice(None)), np.ones(size, np.float32))

    def _logits(self, vectors: Floats, rows: Ints | slice) -> Floats:
        return vectors @ self.embeddings[rows].T + self.biases[rows]


def _nearest(index: Any, vectors: Floats, count: int) -> Ints:
    with_bias = np.column_stack([vectors, np.ones(len(vectors), np.float32)])
    probes = round(index.nprobe * max(1, count / TRIAL_DEPTH) ** 0.5)  # a deeper list spreads wider
    settings = import_module("faiss").SearchParametersIVF(nprobe=probes)
    return np.asarray(index.search(with_bias, count, params=settings)[1])
