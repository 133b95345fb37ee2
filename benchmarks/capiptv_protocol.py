"""The paper's protocol: unseen terminals, whose first 80% of videos predict the rest."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from recommender.backends import Backend
from recommender.core.arrays import Ints, Records
from recommender.core.capiptv import Settings
from recommender.core.capiptv_training import Trainer, initial_weights, likelihood
from recommender.core.holdout import by_viewer
from recommender.core.metrics import measure
from recommender.core.ratings import endorsement, in_time_order
from recommender.core.sequences import Sequences

DEPTH = 50
SEEDS = 3
SPLIT = (0.8, 0.9)  # 8:1:1, for training, validation and test
KNOWN_SHARE = 0.8
DECIMALS = 4


class Case(NamedTuple):
    history: Records
    wanted: Ints


def split_viewers(ratings: Records, random: np.random.Generator) -> list[list[Records]]:
    """The training, validation and test viewers' histories, each in time order."""
    viewers = random.permutation(np.unique(ratings["viewer"]))
    # Shuffled first, or the order of ratings made in the same second would follow the videos' ids.
    histories = [in_time_order(random.permutation(own)) for own in by_viewer(ratings, viewers)]
    for history in histories:
        history["at"] += np.arange(len(history))
    first, second = (int(share * len(histories)) for share in SPLIT)
    return [histories[:first], histories[first:second], histories[second:]]


def cases(histories: Iterable[Records]) -> list[Case]:
    parts = (np.split(history, [int(KNOWN_SHARE * len(history))]) for history in histories)
    every = (Case(known, endorsed_videos(later)) for known, later in parts)
    return [case for case in every if len(case.wanted)]


def endorsed_videos(ratings: Records) -> Ints:
    return ratings["video"][endorsement(ratings) > 0]


def capiptv_trainer(
    sequences: Sequences, settings: Settings, random: np.random.Generator
) -> Trainer:
    start = initial_weights(sequences, settings, random)
    return Trainer(start, partial(likelihood, settings), sequences, settings.window, random)


def score_list(videos: Ints, wanted: Ints) -> dict[str, float]:
    figures = measure([videos], [wanted], DEPTH, catalogue=1)
    return {name: figures[name] for name in ("recall", "hit_rate", "ndcg")}


def score(model: Backend, judged: Sequence[Case]) -> dict[str, float]:
    return means([score_list(model.recommend(known, DEPTH), wanted) for known, wanted in judged])


def means(figures: Sequence[dict[str, float]]) -> dict[str, float]:
    return {name: float(np.mean([each[name] for each in figures])) for name in figures[0]}


def over_seeds(figures: Sequence[dict[str, float]]) -> dict[str, Any]:
    """Each figure's mean, standard deviation and values."""

    def summary(values: list[float]) -> dict[str, Any]:
        return {
            "mean": round(float(np.mean(values)), DECIMALS),
            "spread": round(float(np.std(values, ddof=len(values) > 1)), DECIMALS),
            "seeds": [round(value, DECIMALS) for value in values],
        }

    return {name: summary([each[name] for each in figures]) for name in figures[0]}
