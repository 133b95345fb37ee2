"""The CapIPTV paper's experiments: baselines, K from 1 to 8, ablations and time per iteration."""

import json
import sys
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks.capiptv_protocol import (
    SEEDS,
    capiptv_trainer,
    cases,
    over_seeds,
    score,
    split_viewers,
)
from benchmarks.capiptv_rivals import RIVALS, FittedRival
from benchmarks.event_files import HOUSEHOLDS, MOVIELENS, read_ratings
from recommender.backends import Backend
from recommender.core.arrays import Records
from recommender.core.capiptv import CapIPTV, Settings, Weights
from recommender.core.capiptv_training import AVERAGING_INTERVAL
from recommender.core.popular import Popular
from recommender.core.sequences import Sequences

MOST_INTERESTS = 8
TIMED_STEPS = 20
VARIANTS = {
    **{f"CapIPTV, K = {k}": Settings(interests=k) for k in range(1, MOST_INTERESTS + 1)},
    "CapIPTV, the paper's attention": Settings(scoring="attention"),
}


def run() -> dict[str, Any]:
    logs = {"households": read_ratings(HOUSEHOLDS), "movielens": read_ratings(MOVIELENS)}
    figures: dict[str, dict[str, list[dict[str, float]]]] = {log: {} for log in logs}
    for seed in range(SEEDS):
        for log, ratings in logs.items():
            for name, found in _experiments(ratings, seed):
                figures[log].setdefault(name, []).append(found)
                print(json.dumps([log, seed, name, found]), file=sys.stderr)
    return {
        log: {name: over_seeds(found) for name, found in models.items()}
        for log, models in figures.items()
    }


def _experiments(ratings: Records, seed: int) -> Iterator[tuple[str, dict[str, float]]]:
    """The seed chooses the split, which all of the models share, and their training."""
    histories, *unseen = split_viewers(ratings, np.random.default_rng(seed))
    validation, test = map(cases, unseen)
    training = np.concatenate(histories)
    sequences = Sequences.of(training)

    def experiment(name: str) -> dict[str, float]:
        random = np.random.default_rng(seed)
        if name in RIVALS:
            trainer = RIVALS[name].trainer(sequences, random)
        else:
            trainer = capiptv_trainer(sequences, VARIANTS[name], random)

        def model(weights: Weights) -> Backend:
            if name in RIVALS:
                return FittedRival(RIVALS[name], sequences.videos, weights)
            return CapIPTV(sequences.videos, settings=VARIANTS[name], **weights)

        weights, steps, _ = trainer.best(lambda weights: score(model(weights), validation)["ndcg"])
        trainer.advance(-trainer.steps % AVERAGING_INTERVAL)  # so that whole intervals are timed
        started = time.process_time()
        trainer.advance(TIMED_STEPS)
        milliseconds = 1000 * (time.process_time() - started) / TIMED_STEPS
        return {**score(model(weights), test), "steps": steps, "ms_per_step": milliseconds}

    plays = training.copy()
    plays["score"] = 1  # the paper's ItemPop counts views
    yield "ItemPop", score(Popular.fit(plays), test)
    for name in [*RIVALS, *VARIANTS]:
        yield name, experiment(name)
