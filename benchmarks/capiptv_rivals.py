"""The paper's baselines and ablations, as small encoders for CapIPTV's trainer.

They share its embeddings, video biases, ReLU layer, batches and loss, and read videos' ids alone.
"""

from collections.abc import Callable
from dataclasses import dataclass

import jax
import numpy as np

from recommender.core.arrays import Ints, Records, best
from recommender.core.capiptv import (
    TINY,
    Array,
    Settings,
    Weights,
    forward,
    latest_inputs,
    project,
    recency_pulls,
    relu_layer,
    softmax,
    squash,
)
from recommender.core.capiptv_training import (
    IMPOSSIBLE,
    Trainer,
    attended_likelihood,
    initial_weights,
    sampled_softmax,
)
from recommender.core.sequences import Batch, Sequences

SETTINGS = Settings()
HEADS = SETTINGS.interests


def _mean(weights: Weights, vectors: Array, present: Array) -> Array:
    pulls = recency_pulls(weights, present)[:, None, :]
    return pulls @ vectors / (pulls.sum(axis=-1, keepdims=True) + TINY)


def _padding(present: Array) -> Array:
    """Added to logits over the places of a history."""
    return IMPOSSIBLE * (1 - present[:, None, :])


def _detach(array: Array) -> Array:
    return array if isinstance(array, np.ndarray) else jax.lax.stop_gradient(array)


def averaged(weights: Weights, rows: Array, present: Array) -> Array:
    return relu_layer(weights, _mean(weights, weights["embeddings"][rows], present))


def each_video(weights: Weights, rows: Array, present: Array) -> Array:
    """A vector for each place: halfway from its video to the history's mean, which pads."""
    embedded, shown = weights["embeddings"][rows], present[..., None]
    mean = _mean(weights, embedded, present)
    return relu_layer(weights, mean + shown * (embedded - mean) / 2)


def self_attended(weights: Weights, rows: Array, present: Array) -> Array:
    """Multi-head self-attention refines the history, and each head pools it into an interest."""
    embedded = weights["embeddings"][rows]
    heads = []
    for head in range(HEADS):
        queries, keys = (project(embedded, weights[name][head]) for name in ("queries", "keys"))
        refined = embedded + softmax(queries @ keys.mT + _padding(present)) @ embedded
        logits = (refined @ weights["pooling"][head])[:, None, :] + _padding(present)
        ages = np.minimum(np.arange(rows.shape[1]), SETTINGS.window - 1)
        heads.append(softmax(logits + weights["recency"][ages]) @ refined / 2)
    return relu_layer(weights, rows.__array_namespace__().concat(heads, axis=1))


def behaviour_to_interest(weights: Weights, rows: Array, present: Array) -> Array:
    """MIND's routing: one transform for all of the capsules, and logits that start at random."""
    mapped = project(weights["embeddings"][rows], weights["transforms"][0])
    pulls = recency_pulls(weights, present)[:, None, :]
    noise = np.random.default_rng(0).standard_normal((rows.shape[1], HEADS), np.float32)
    logits = noise.T[np.newaxis]
    for _ in range(SETTINGS.routing_rounds - 1):
        capsules = squash((softmax(logits, axis=1) * pulls) @ mapped)
        logits = logits + _detach(capsules @ mapped.mT)
    return relu_layer(weights, squash((softmax(logits, axis=1) * pulls) @ mapped))


def _capsules(weights: Weights, rows: Array, present: Array) -> Array:
    return forward(weights, rows, present, SETTINGS.routing_rounds, _detach).vectors


def mean_pooled(weights: Weights, rows: Array, present: Array) -> Array:
    return _capsules(weights, rows, present).mean(axis=1, keepdims=True)


def max_pooled(weights: Weights, rows: Array, present: Array) -> Array:
    return _capsules(weights, rows, present).max(axis=1, keepdims=True)


def _attended(scores: Array) -> Array:
    """Each candidate's score under its own attention over the vectors, which are on axis 1."""
    return (softmax(scores, axis=1) * scores).sum(axis=1, keepdims=True)


@dataclass(frozen=True)
class Rival:
    encode: Callable[[Weights, Array, Array], Array]  # to (histories, vectors, dimensions)
    # As in a ranking model. Otherwise only the target attends, and the best vector serves.
    every_candidate_attends: bool = False

    def trainer(self, sequences: Sequences, random: np.random.Generator) -> Trainer:
        start = initial_weights(sequences, SETTINGS, random)
        size = SETTINGS.dimensions
        narrow = HEADS, size, size // HEADS
        for name, shape in {"queries": narrow, "keys": narrow, "pooling": (HEADS, size)}.items():
            start[name] = random.normal(0, size**-0.5, shape).astype(np.float32)
        return Trainer(start, self.likelihood, sequences, SETTINGS.window, random)

    def likelihood(self, weights: Weights, batch: Batch) -> Array:
        vectors = self.encode(weights, batch.history, batch.present)
        if not self.every_candidate_attends:
            return attended_likelihood(weights, vectors, batch)
        targets = _attended((vectors * weights["embeddings"][batch.targets][:, None]).sum(axis=-1))
        negatives = _attended(project(vectors, weights["embeddings"][batch.negatives].T))
        return sampled_softmax(weights, targets, negatives, batch)[:, 0]


@dataclass(frozen=True)
class FittedRival:
    rival: Rival
    videos: Ints
    weights: Weights

    def recommend(self, history: Records, count: int) -> Ints:
        scores = self.weights["biases"]
        rows = latest_inputs(history, self.videos)[0][np.newaxis]
        if rows.size:
            vectors = self.rival.encode(self.weights, rows, np.ones(rows.shape, np.float32))
            each = vectors @ self.weights["embeddings"].T
            attends = self.rival.every_candidate_attends
            scores = scores + (_attended(each) if attends else each.max(axis=1)).ravel()
        videos = self.videos[best(scores, count + len(history))]
        return videos[~np.isin(videos, history["video"])][:count]


RIVALS = {
    "YouTube DNN": Rival(averaged),
    "DIN": Rival(each_video, every_candidate_attends=True),
    "DMIN": Rival(self_attended, every_candidate_attends=True),
    "MIND": Rival(behaviour_to_interest),
    "No capsules": Rival(each_video),
    "Mean pooling": Rival(mean_pooled),
    "Max pooling": Rival(max_pooled),
}
