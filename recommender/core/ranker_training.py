"""Learns the ranker's correction to the fixed weights: a softmax over each request, by Adam."""

import numpy as np
from threadpoolctl import threadpool_limits

from recommender.core.arrays import Floats
from recommender.core.evidence import Models
from recommender.core.examples import ABSENT, Examples, collect
from recommender.core.holdout import Holdout
from recommender.core.ranker import FIXED_WEIGHTS, Ranker

FEWEST_EXAMPLES = 200
UNITS = 32
BATCH = 64
EPOCHS = 10
FEWEST_STEPS = 200
LEARNING_RATE = 0.01
PRIOR = 10.0  # the pull towards the fixed weights, which more examples outweigh


def train_ranker(holdout: Holdout, models: Models, without: frozenset[str] = frozenset()) -> Ranker:
    """`models` must have been fitted on `holdout.train` alone, or they would know the labels."""
    if len(holdout.held) < FEWEST_EXAMPLES:
        return Ranker.fixed()
    with threadpool_limits(1, "blas"):  # the matrices are too small to share out
        return fit(collect(holdout, models, without))


def fit(examples: Examples, seed: int = 0) -> Ranker:
    count, _, width = examples.features.shape
    if count < FEWEST_EXAMPLES:
        return Ranker.fixed()
    random = np.random.default_rng(seed)
    some = random.integers(count, size=1000)
    rows = examples.features[some][examples.offsets[some] > ABSENT]
    # The floor keeps a feature that hardly varied here from swamping the rest when it does.
    centre, spread = rows.mean(axis=0), np.maximum(rows.std(axis=0), 0.1)
    labels = examples.labels / examples.labels.sum(axis=1).mean()
    offsets = examples.offsets + examples.features @ FIXED_WEIGHTS

    inner = random.normal(0, width**-0.5, (width, UNITS)) * (rows.std(axis=0) > 1e-3)[:, np.newaxis]
    starts = np.zeros(width), inner, np.zeros(UNITS), random.normal(0, 0.05, UNITS)
    weights = [start.astype(np.float32) for start in starts]
    correction = Ranker(*weights)
    means, squares = ([np.zeros_like(weight) for weight in weights] for _ in range(2))
    steps = max(FEWEST_STEPS, EPOCHS * count // BATCH)
    for step in range(1, steps + 1):
        batch = random.integers(count, size=BATCH)
        features = (examples.features[batch] - centre) / spread
        slopes = gradient(correction, Examples(features, labels[batch], offsets[batch]))
        rate = LEARNING_RATE * (1 - step / steps) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for weight, slope, mean, square in zip(weights, slopes, means, squares, strict=True):
            slope += PRIOR / count * weight
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            weight -= rate * mean / (np.sqrt(square) + 1e-8)

    # Fold the scaling into the weights, so that serving passes features as they are.
    inner = correction.inner / spread[:, np.newaxis]
    direct = FIXED_WEIGHTS + correction.direct / spread
    return Ranker(direct, inner, correction.biases - centre @ inner, correction.outer)


def gradient(ranker: Ranker, batch: Examples) -> list[Floats]:
    """Of the mean over requests of -sum(label * log softmax(score + offset)), field by field."""
    rows = batch.features.reshape(batch.labels.size, -1)
    scores, hidden = ranker.forward(rows)
    logits = scores.reshape(batch.labels.shape) + batch.offsets
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    expected = odds * (batch.labels.sum(axis=1) / odds.sum(axis=1))[:, np.newaxis]
    errors = (expected - batch.labels).ravel() / len(logits)
    active = (hidden > 0).astype(rows.dtype)
    return [
        errors @ rows,
        (rows.T * errors) @ active * ranker.outer,
        errors @ active * ranker.outer,
        errors @ hidden,
    ]
