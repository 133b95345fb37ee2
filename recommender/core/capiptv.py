"""CapIPTV: the several interests behind one history, and the videos that each of them recalls.

    P(video) = sum over interests  share * softmax over videos(interest . embedding + bias)

The forward pass is written against the array API, so numpy serves what JAX trained.
Fitting lives in `capiptv_training`, so that serving never imports JAX.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, Literal, NamedTuple

import numpy as np

from recommender.core.arrays import NO_IDS, Floats, Ints, Records, best, places_in
from recommender.core.hours import timeliness
from recommender.core.nearest import Catalogue
from recommender.core.ratings import endorsement

Array = Any  # numpy's or JAX's
Weights = Mapping[str, Array]  # by the names of CapIPTV's fields

MEMORY = 100  # videos read in serving: more than in training, so one binge hides nobody's taste
SHARPNESS = 5.0  # what one round's full agreement adds to a routing logit
STRETCH = 4.0  # squashed vectors are too short to make a confident softmax
SAME_TASTE = 0.5  # the cosine from which two interests show as one
TINY = 1e-9


@dataclass(frozen=True)
class Settings:
    """The paper's `attention` trains by target attention, and serves a video's best score.

    `mixture` gives each interest its own softmax, and sums them in training and serving alike.
    """

    interests: int = 4  # the paper's K
    routing_rounds: int = 3
    scoring: Literal["mixture", "attention"] = "mixture"
    dimensions: int = 64
    window: int = 20  # videos of history in a training sample

    def __post_init__(self) -> None:
        if min(self.interests, self.routing_rounds, self.dimensions, self.window) < 1:
            raise ValueError("Interests, routing rounds, dimensions and window start at 1.")
        if self.scoring not in ("mixture", "attention"):
            raise ValueError(f"Scoring is 'mixture' or 'attention', not {self.scoring!r}.")


class Capsules(NamedTuple):
    vectors: Array  # (histories, interests, dimensions)
    shares: Array  # (histories, interests): the squashed lengths, scaled to sum to 1
    couplings: Array  # (histories, interests, places): each place's sum to 1


def forward(
    weights: Weights,
    rows: Array,
    present: Array,
    routing_rounds: int,
    detach: Callable[[Array], Array] = lambda array: array,
) -> Capsules:
    """`rows` of the embeddings, newest first, and `present`, 0 for padding: (histories, places).

    Training passes a `detach` that stops gradients. With gradients through the routing, some
    capsules die and the others mix tastes.
    """
    xp = rows.__array_namespace__()
    embedded, transforms = weights["embeddings"][rows], weights["transforms"]
    pulls = recency_pulls(weights, present)[:, None, :]

    def gather(couplings: Array, embedded: Array) -> Array:
        # Transforming the sum is the same as summing the transforms, and far cheaper.
        return _transform((couplings * pulls) @ embedded, transforms)

    fixed = detach(embedded)
    logits = xp.zeros((rows.shape[0], transforms.shape[0], rows.shape[1]), dtype=embedded.dtype)
    for _ in range(routing_rounds - 1):
        # Agreement is by direction alone, or the strongest capsule would take every video.
        directions = unit(gather(softmax(logits, axis=1), fixed))
        agreement = _transform(directions, transforms.mT) @ fixed.mT / length(fixed).mT
        logits = logits + SHARPNESS * detach(agreement)
    couplings = softmax(logits, axis=1)
    squashed = squash(gather(couplings, embedded))
    strengths = length(squashed)[..., 0]
    shares = strengths / xp.sum(strengths, axis=1, keepdims=True)
    return Capsules(relu_layer(weights, squashed), shares, couplings)


def recency_pulls(weights: Weights, present: Array) -> Array:
    """How much each place counts. Those beyond the training window count like its last."""
    xp = present.__array_namespace__()
    ages = xp.minimum(xp.arange(present.shape[1]), weights["recency"].shape[0] - 1)
    return unit(xp.exp(weights["recency"])[ages] * present)


def relu_layer(weights: Weights, vectors: Array) -> Array:
    xp = vectors.__array_namespace__()
    hidden = xp.maximum(project(vectors, weights["inner"]) + weights["inner_biases"], 0)
    return STRETCH * (vectors + project(hidden, weights["outer"]))


def project(vectors: Array, matrix: Array) -> Array:
    """`vectors @ matrix`, flattened on the way, which halves the time of JAX's gradient."""
    xp = vectors.__array_namespace__()
    flat = xp.reshape(vectors, (-1, matrix.shape[0]))
    return xp.reshape(flat @ matrix, (*vectors.shape[:-1], -1))


def squash(vectors: Array) -> Array:
    """The same directions, with lengths from 0 to 1."""
    lengths = length(vectors)
    return vectors * (lengths / (1 + lengths**2))


def softmax(logits: Array, axis: int = -1) -> Array:
    xp = logits.__array_namespace__()
    odds = xp.exp(logits - xp.max(logits, axis=axis, keepdims=True))
    return odds / xp.sum(odds, axis=axis, keepdims=True)


def length(vectors: Array) -> Array:
    """Never quite 0, so that it can divide and has a gradient."""
    xp = vectors.__array_namespace__()
    return xp.sqrt(xp.sum(vectors * vectors, axis=-1, keepdims=True) + TINY)


def unit(vectors: Array) -> Array:
    return vectors / length(vectors)


def _transform(vectors: Array, transforms: Array) -> Array:
    """Each interest's vectors times its own matrix."""
    xp = vectors.__array_namespace__()
    return xp.moveaxis(xp.moveaxis(vectors, 1, 0) @ transforms, 0, 1)


@dataclass(frozen=True)
class Interest:
    """One row of the television's page."""

    strength: float  # the rows' strengths sum to 1
    sources: Ints  # the videos in the history that it came from, most typical first
    videos: Ints  # best first; in no other row


@dataclass(frozen=True)
class Recall:
    videos: Ints  # best first
    considered: Ints
    lifts: Floats  # for each of those, the log of how much likelier it is now than at any hour

    def lifts_of(self, videos: Ints) -> Floats:
        return np.append(self.lifts, 0)[places_in(self.considered, videos)]


@dataclass(frozen=True)
class _Reading:
    """What the model makes of one history."""

    inputs: Ints  # rows of the embeddings, newest first
    couplings: Floats  # (interests, inputs)
    shares: Floats  # (interests,), at this time of day
    usual_shares: Floats
    candidates: Ints  # videos
    chances: Floats  # (interests, candidates)


@dataclass(frozen=True)
class CapIPTV:
    videos: Ints  # (videos,), ascending
    embeddings: Floats  # (videos, dimensions)
    biases: Floats  # (videos,)
    recency: Floats  # (window,): the log weight of each place in a history, newest first
    transforms: Floats  # (interests, dimensions, dimensions)
    inner: Floats  # (dimensions, dimensions)
    inner_biases: Floats  # (dimensions,)
    outer: Floats  # (dimensions, dimensions)
    settings: Settings

    def recommend(
        self, history: Records, count: int, now: int | None = None, exclude: Ints = NO_IDS
    ) -> Ints:
        """The best videos over all of the interests, less those in `history` and `exclude`.

        Given `now`, in Unix microseconds, the interests watched at this time of day count more.
        """
        return self.recall(history, count, now, exclude).videos if count > 0 else NO_IDS

    def recall(self, history: Records, count: int, now: int | None, exclude: Ints) -> Recall:
        reading = self._read(history, count, now, exclude)
        chances = self._blend(reading.shares, reading.chances)
        usual = self._blend(reading.usual_shares, reading.chances)
        lifts = np.log((chances + TINY) / (usual + TINY))
        return Recall(reading.candidates[best(chances, count)], reading.candidates, lifts)

    def interests(
        self, history: Records, count: int, now: int | None = None, exclude: Ints = NO_IDS
    ) -> list[Interest]:
        """The distinct interests, strongest first, with at most `count` videos each."""
        if count < 1:
            return []
        reading = self._read(history, count, now, exclude)
        if not len(reading.inputs):
            return []
        directions = unit(self.embeddings[reading.inputs])
        groups = _distinct(reading.couplings, directions)
        shares = groups * reading.shares
        strengths = shares.sum(axis=1)
        chances = np.stack([self._blend(own / own.sum(), reading.chances) for own in shares])
        # An argmax, which numpy is slow at down so few rows.
        row_numbers = np.arange(len(groups), dtype=np.int16)[:, np.newaxis]
        row_of_candidate = (row_numbers * (chances == chances.max(axis=0))).max(axis=0)
        row_of_input = groups.argmax(axis=0)[reading.couplings.argmax(axis=0)]

        def interest(row: int) -> Interest:
            sources, own = row_of_input == row, np.flatnonzero(row_of_candidate == row)
            typical = directions[sources] @ directions[sources].sum(axis=0)
            return Interest(
                float(strengths[row]),
                self.videos[reading.inputs[sources][best(typical, len(typical))]],
                reading.candidates[own[best(chances[row, own], count)]],
            )

        return [interest(row) for row in best(strengths, len(strengths))]

    @cached_property
    def catalogue(self) -> Catalogue:
        """Built on first use, which takes seconds where it is large enough for an index."""
        return Catalogue.of(self.embeddings, self.biases, self.sample_interests)

    def sample_interests(self, count: int) -> Floats:
        """The strongest interests of one-video histories, spread over the catalogue."""
        rows = np.linspace(0, len(self.videos) - 1, count).astype(np.int32)[:, np.newaxis]
        vectors, shares, _ = self._forward(rows)
        return np.asarray(vectors[np.arange(count), shares.argmax(axis=1)])

    def _forward(self, rows: Ints) -> Capsules:
        present = np.ones(rows.shape, np.float32)
        return forward(vars(self), rows, present, self.settings.routing_rounds)

    def _read(self, history: Records, count: int, now: int | None, exclude: Ints) -> _Reading:
        inputs, times = latest_inputs(history, self.videos)
        vectors, shares, couplings = (part[0] for part in self._forward(inputs[np.newaxis]))
        if self.settings.scoring == "attention":
            shares = np.ones_like(shares)  # the paper does not weigh its interests
        usual = shares / shares.sum()
        if now is not None and len(inputs):
            shares = shares * timeliness(couplings, times, now)

        barred = np.concatenate([history["video"], exclude])
        rows, logits, stands_for = self.catalogue.search(vectors, count + len(barred))
        if self.settings.scoring == "attention":
            chances = np.exp(logits - logits.max())
        else:
            chances = np.exp(logits - logits.max(axis=1, keepdims=True))
            chances /= (chances @ stands_for)[:, np.newaxis]
        found = self.videos[rows]
        allowed = np.flatnonzero(places_in(barred, found) < 0)
        candidates, chances = found[allowed], chances.take(allowed, axis=1)
        return _Reading(inputs, couplings, shares / shares.sum(), usual, candidates, chances)

    def _blend(self, shares: Floats, chances: Floats) -> Floats:
        if self.settings.scoring == "attention":
            return np.asarray((shares[:, np.newaxis] / shares.max() * chances).max(axis=0))
        return shares @ chances


def latest_inputs(history: Records, videos: Ints) -> tuple[Ints, Ints]:
    """The latest endorsed ratings of these videos, newest first: their rows, and their times."""
    rows = places_in(videos, history["video"])
    usable = np.flatnonzero((rows >= 0) & (endorsement(history) > 0))
    latest = usable[best(history["at"][usable].astype(np.float64), MEMORY)]
    return rows[latest], history["at"][latest]


def _distinct(couplings: Floats, directions: Floats) -> Floats:
    """A (groups, capsules) grid of 0 and 1 that joins the capsules with much the same videos."""
    winners = couplings.argmax(axis=0)
    tastes = unit(couplings @ directions)
    # A capsule that won no video has nothing of its own to show, and joins the closest that did.
    won = np.unique(winners)
    labels = won[(tastes @ tastes[won].T).argmax(axis=1)]
    labels[won] = won

    def likeness(pair: tuple[int, int]) -> float:
        first, second = (unit(directions[labels[winners] == one].sum(axis=0)) for one in pair)
        return float(first @ second)

    while pairs := list(combinations(np.unique(labels).tolist(), 2)):
        kept, joined = max(pairs, key=likeness)
        if likeness((kept, joined)) < SAME_TASTE:
            break
        labels[labels == joined] = kept
    return np.asarray(np.unique(labels)[:, np.newaxis] == labels, np.float32)
