"""Fits CapIPTV with JAX: a sampled softmax, by Adam, until a hold-out stops improving."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from recommender.core.arrays import Records
from recommender.core.capiptv import Array, CapIPTV, Settings, Weights, forward, project, softmax
from recommender.core.errors import Diverged
from recommender.core.holdout import DEPTH, Holdout
from recommender.core.popular import Popular
from recommender.core.sequences import Batch, Sequences

VIDEO_WEIGHTS = ("embeddings", "biases")
VIDEO_LEARNING_RATE = 0.01
LAYER_LEARNING_RATE = 0.002  # every sample moves the layers, and few move any one video
REGULARIZATION = 2.0  # against the sum of the samples' losses, so more data outweighs it
SQUARES_DECAY = 0.999  # Adam's usual
AVERAGED_STEPS = 50  # a running mean of the weights is served: it is steadier than the latest
AVERAGING_INTERVAL = 10  # steps

EMBEDDING_SPREAD = 0.05
TRANSFORM_SPREAD = 0.3  # about the identity: the only thing that tells the capsules apart at first
OUTER_SPREAD = 0.01
RECENCY_FALL = 0.5  # at first, a place counts as its age to minus this power

FEWEST_STEPS_PER_ROUND = 100
MOST_STEPS_PER_ROUND = 1000
MOST_ROUNDS = 50
PATIENCE = 2  # rounds without a better score
UNJUDGED_ROUNDS = 2  # where there are too few viewers for a hold-out
MOST_JUDGES = 1000
IMPOSSIBLE = -1e9  # a logit; minus infinity would make NaN gradients

Likelihood = Callable[[Weights, Batch], Array]  # the log chance of each sample's target
Progress = Callable[[int, int], None]  # rounds done, and the most that there may be


@dataclass(frozen=True)
class Trained:
    model: CapIPTV
    steps: int  # that the model had taken when it was best
    ndcg: float | None  # on the hold-out, if there were enough viewers for one
    popular_ndcg: float | None


def train(
    ratings: Records,
    settings: Settings | None = None,
    progress: Progress = lambda done, most: None,
    seed: int = 0,
) -> Trained | None:
    """`ratings` are ordered as `rate` gives them. None if nobody has endorsed two videos."""
    settings = settings or Settings()
    random = np.random.default_rng(seed)
    ratings, holdout = hold_out(ratings, random)
    sequences = Sequences.of(ratings)
    if not sequences.samples:
        return None
    start = initial_weights(sequences, settings, random)
    trainer = Trainer(start, partial(likelihood, settings), sequences, settings.window, random)

    def model(weights: Weights) -> CapIPTV:
        return CapIPTV(sequences.videos, settings=settings, **weights)

    if holdout is None:
        for done in range(1, UNJUDGED_ROUNDS + 1):
            weights = trainer.advance(trainer.steps_per_round)
            progress(done, UNJUDGED_ROUNDS)
        return Trained(model(weights), trainer.steps, None, None)

    histories = holdout.histories()

    def ndcg(judged: CapIPTV | Popular) -> float:
        return float(
            holdout.scores(judged.recommend(history, DEPTH) for history in histories).mean()
        )

    weights, steps, score = trainer.best(lambda weights: ndcg(model(weights)), progress)
    return Trained(model(weights), steps, score, ndcg(Popular.fit(ratings)))


def hold_out(ratings: Records, random: np.random.Generator) -> tuple[Records, Holdout | None]:
    """The ratings to train on. So few are held out that no second fit is needed to use them."""
    viewers = random.permutation(np.unique(ratings["viewer"]))
    chosen = np.isin(ratings["viewer"], viewers[: min(MOST_JUDGES, len(viewers) // 2)])
    holdout = Holdout.split(ratings[chosen]) if chosen.any() else None
    if holdout is None:
        return ratings, None
    return np.concatenate([ratings[~chosen], holdout.train]), holdout


def initial_weights(
    sequences: Sequences, settings: Settings, random: np.random.Generator
) -> dict[str, Array]:
    """A model that recommends what is popular."""
    size = settings.dimensions
    square, spread = (size, size), size**-0.5
    noise = random.normal(0, TRANSFORM_SPREAD * spread, (settings.interests, *square))
    weights = {
        "embeddings": random.normal(0, EMBEDDING_SPREAD, (len(sequences.videos), size)),
        "biases": np.log(sequences.counts()),
        "recency": -RECENCY_FALL * np.log1p(np.arange(settings.window)),
        "transforms": np.eye(size) + noise,
        "inner": random.normal(0, spread, square),
        "inner_biases": np.zeros(size),
        "outer": random.normal(0, OUTER_SPREAD, square),
    }
    return {name: np.asarray(weight, np.float32) for name, weight in weights.items()}


def likelihood(settings: Settings, weights: Weights, batch: Batch) -> Array:
    vectors, shares, _ = forward(
        weights, batch.history, batch.present, settings.routing_rounds, jax.lax.stop_gradient
    )
    if settings.scoring == "attention":
        return attended_likelihood(weights, vectors, batch)
    return jax.nn.logsumexp(jnp.log(shares) + vector_likelihoods(weights, vectors, batch), axis=1)


def attended_likelihood(weights: Weights, vectors: Array, batch: Batch) -> Array:
    """The paper's: the target blends the vectors into one, which the negatives are scored by."""
    attention = softmax(weights["embeddings"][batch.targets][:, None, :] @ vectors.mT)
    return vector_likelihoods(weights, attention @ vectors, batch)[:, 0]


def vector_likelihoods(weights: Weights, vectors: Array, batch: Batch) -> Array:
    """The target's log chance under each of (samples, vectors, dimensions) by itself."""
    embeddings = weights["embeddings"]
    targets = jnp.sum(vectors * embeddings[batch.targets][:, None, :], axis=-1)
    return sampled_softmax(weights, targets, project(vectors, embeddings[batch.negatives].T), batch)


def sampled_softmax(weights: Weights, targets: Array, negatives: Array, batch: Batch) -> Array:
    """From the scores (samples, vectors) and (samples, vectors, negatives), before any bias."""
    # Without the rates, a video would be marked down for being drawn often: for being popular.
    targets += (weights["biases"][batch.targets] - batch.target_log_rates)[:, None]
    offsets = weights["biases"][batch.negatives] - batch.negative_log_rates
    negatives += jnp.where(batch.negatives == batch.targets[:, None], IMPOSSIBLE, offsets)[:, None]
    return targets - jnp.logaddexp(targets, jax.nn.logsumexp(negatives, axis=-1))


@partial(jax.jit, donate_argnums=1)
def _average(weights: Weights, mean: Weights) -> Any:
    return optax.incremental_update(weights, mean, AVERAGING_INTERVAL / AVERAGED_STEPS)


class Trainer:
    """Maximises any likelihood whose weights include the VIDEO_WEIGHTS."""

    def __init__(
        self,
        start: Weights,
        likelihood: Likelihood,
        sequences: Sequences,
        window: int,
        random: np.random.Generator,
    ) -> None:
        def loss(weights: Weights, batch: Batch) -> Array:
            drift = weights["biases"] - start["biases"]
            size = jnp.sum(weights["embeddings"] ** 2) + jnp.sum(drift**2)
            return REGULARIZATION * size / sequences.samples - likelihood(weights, batch).mean()

        # Adam without momentum for the videos: it spares every step a pass over the catalogue.
        for_videos = optax.rmsprop(
            VIDEO_LEARNING_RATE, SQUARES_DECAY, eps_in_sqrt=False, bias_correction=True
        )
        optimizer = optax.partition(
            {True: for_videos, False: optax.adam(LAYER_LEARNING_RATE)},
            {name: name in VIDEO_WEIGHTS for name in start},
        )

        def step(weights: Weights, moments: Any, batch: Batch) -> tuple[Any, Any]:
            updates, moments = optimizer.update(jax.grad(loss)(weights, batch), moments)
            return optax.apply_updates(weights, updates), moments

        self.steps = 0
        self.steps_per_round = int(
            np.clip(sequences.batches_per_epoch, FEWEST_STEPS_PER_ROUND, MOST_STEPS_PER_ROUND)
        )
        self._batches = sequences.batches(window, random)
        self._step = jax.jit(step, donate_argnums=(0, 1))
        self._moments = jax.jit(optimizer.init)(start)
        self._weights = jax.tree.map(jnp.array, start)
        self._mean = jax.tree.map(jnp.array, start)

    def advance(self, steps: int) -> Weights:
        """The running mean of the weights, in numpy, after this many more batches."""
        for batch in islice(self._batches, steps):
            self._weights, self._moments = self._step(self._weights, self._moments, batch)
            self.steps += 1
            if self.steps % AVERAGING_INTERVAL == 0:
                self._mean = _average(self._weights, self._mean)
        weights = {name: np.array(weight) for name, weight in self._mean.items()}
        if not all(np.isfinite(weight).all() for weight in weights.values()):
            raise Diverged(f"CapIPTV diverged: its weights are not finite at step {self.steps}.")
        return weights

    def best(
        self, judge: Callable[[Weights], float], progress: Progress = lambda done, most: None
    ) -> tuple[Weights, int, float]:
        """The weights that `judge` scores highest, their steps and their score."""
        kept: tuple[Weights, int, float] = {}, 0, -np.inf
        for done in range(1, MOST_ROUNDS + 1):
            weights = self.advance(self.steps_per_round)
            score = judge(weights)
            progress(done, MOST_ROUNDS)
            if score > kept[2]:
                kept = weights, self.steps, score
            elif self.steps - kept[1] >= PATIENCE * self.steps_per_round:
                break
        return kept
