"""CapIPTV's speed: training against torch-rechub's MIND, recall, and an epoch at the paper's size.

Times are CPU time, so pin it to one core to read them as waiting time.
"""

import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from itertools import islice
from multiprocessing import get_context
from typing import Any

import numpy as np

from benchmarks.capiptv_protocol import capiptv_trainer
from benchmarks.event_files import HOUSEHOLDS, read_ratings
from recommender.core.arrays import CORES, Records
from recommender.core.capiptv import CapIPTV, Settings
from recommender.core.capiptv_training import hold_out, train
from recommender.core.holdout import by_viewer
from recommender.core.nearest import TRIAL_VECTORS, Catalogue
from recommender.core.ratings import RATING
from recommender.core.sequences import BATCH, Sequences

SETTINGS = Settings()

TIMED_STEPS = 40
REPEATS = 9
PEER_NEGATIVES = 3  # for each sample

CATALOGUES = (10_000, 20_000, 50_000, 100_000, 200_000, 500_000)
REQUESTS = 200
RECALLED = 200  # what the feed takes from one source
LONG_HISTORY = 10_000
COPY_NOISE = 0.5  # of the embeddings' spread

PAPER_TERMINALS = 640_000
PAPER_VIDEOS = 20_000
PAPER_EVENTS = 23_000_000
TOPICS = 100
TOPICS_PER_TERMINAL = 3
SMALL_SHARE = 100  # the training comparison takes one in this many of the terminals and events


def run() -> dict[str, Any]:
    households = read_ratings(HOUSEHOLDS)
    generated = _generate(PAPER_TERMINALS // SMALL_SHARE, PAPER_EVENTS // SMALL_SHARE)
    training = {"households": _training(households), "generated": _training(generated)}
    recall = _recall(households)
    # A fresh process, so that the peak of memory is the epoch's own.
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return {"training": training, "recall": recall, "epoch": pool.submit(_epoch).result()}


def _seconds(work: Callable[..., object], *arguments: Any) -> float:
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def _training(ratings: Records) -> dict[str, Any]:
    """Samples a second: the median of turns taken in alternation, after one to warm up."""
    sequences, random = Sequences.of(ratings), np.random.default_rng(0)
    trainers: dict[str, Callable[[int], object]] = {
        "capiptv": capiptv_trainer(sequences, SETTINGS, random).advance
    }
    if find_spec("torch_rechub"):
        trainers["torch_rechub_mind"] = _peer(sequences, random)
    turns = [
        [_seconds(each, TIMED_STEPS) for each in trainers.values()] for _ in range(1 + REPEATS)
    ]
    rates = TIMED_STEPS * BATCH / np.median(turns[1:], axis=0)
    return {
        "videos": len(sequences.videos),
        "samples_per_second": dict(zip(trainers, map(round, rates), strict=True)),
        "ratio": round(rates[0] / rates[1], 2) if len(rates) > 1 else "needs torch-rechub",
    }


def _peer(sequences: Sequences, random: np.random.Generator) -> Callable[[int], None]:
    """Every doubt goes its way: batches made beforehand, few negatives, no table of viewers."""
    torch, features = import_module("torch"), import_module("torch_rechub.basic.features")
    torch.set_num_threads(CORES)
    videos, size = len(sequences.videos) + 1, SETTINGS.dimensions  # its video 0 is padding

    def several(name: str) -> list[Any]:
        return [features.SequenceFeature(name, videos, size, pooling="concat", shared_with="video")]

    model = import_module("torch_rechub.models.matching").MIND(
        [features.SparseFeature("viewer", 1, size)],
        several("history"),
        [features.SparseFeature("video", videos, size)],
        several("negatives"),
        max_length=SETTINGS.window,
        interest_num=SETTINGS.interests,
    )
    optimizer = torch.optim.Adam(model.parameters())
    zeros = torch.zeros(BATCH, dtype=torch.long)  # the one viewer, and the target's place
    batches = [
        {
            "viewer": zeros,
            "history": torch.tensor((batch.history + 1) * batch.present).long(),
            "video": torch.tensor(batch.targets + 1).long(),
            "negatives": torch.randint(1, videos, (BATCH, PEER_NEGATIVES)),
        }
        for batch in islice(sequences.batches(SETTINGS.window, random), TIMED_STEPS)
    ]

    def advance(steps: int) -> None:
        for batch in batches[:steps]:
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(model(batch), zeros).backward()
            optimizer.step()

    return advance


def _recall(ratings: Records) -> dict[str, Any]:
    started = time.process_time()
    trained = train(ratings)
    if trained is None:
        raise SystemExit("The event file has no history to train on.")
    figures: dict[str, Any] = {"training_seconds": round(time.process_time() - started, 1)}
    random = np.random.default_rng(0)
    histories = by_viewer(ratings, random.choice(np.unique(ratings["viewer"]), REQUESTS))
    for size in CATALOGUES:
        figures[str(size)] = _recall_times(_grow(trained.model, size, random), histories, random)
    return figures


def _grow(model: CapIPTV, size: int, random: np.random.Generator) -> CapIPTV:
    """The catalogue filled up with blurred copies of its videos."""
    copied = random.integers(len(model.videos), size=max(0, size - len(model.videos)))
    copies = random.normal(model.embeddings[copied], COPY_NOISE * model.embeddings.std())
    return replace(
        model,
        videos=np.append(model.videos, model.videos[-1] + 1 + np.arange(len(copied))),
        embeddings=np.vstack([model.embeddings, copies], dtype=np.float32),
        biases=np.append(model.biases, model.biases[copied]),
    )


def _recall_times(
    model: CapIPTV, histories: list[Records], random: np.random.Generator
) -> dict[str, Any]:
    def milliseconds(method: Callable[..., object], requests: list[Records]) -> dict[str, float]:
        times = [1000 * _seconds(method, history, RECALLED, 0) for history in requests]
        return {"median": round(np.median(times), 2), "p99": round(np.percentile(times, 99), 2)}

    long = np.ones(LONG_HISTORY, RATING)
    long["video"] = np.sort(random.choice(model.videos, LONG_HISTORY, replace=False))
    long["at"] = random.permutation(LONG_HISTORY)

    exact = vars(model)["catalogue"] = Catalogue(model.embeddings, model.biases)
    figures: dict[str, Any] = {
        "exact_ms": milliseconds(model.recommend, histories),
        "exact_rows_ms": milliseconds(model.interests, histories),
        "exact_long_history_ms": milliseconds(model.recommend, [long] * REQUESTS),
    }
    if not find_spec("faiss"):
        return figures
    wanted = [model.recommend(history, RECALLED) for history in histories]
    started = time.process_time()
    indexed = vars(model)["catalogue"] = exact.indexed(model.sample_interests(TRIAL_VECTORS))
    figures["index_seconds"] = round(time.process_time() - started, 1)
    if indexed.index is not None:
        found = [model.recommend(history, RECALLED) for history in histories]
        figures["faiss_ms"] = milliseconds(model.recommend, histories)
        figures["faiss_recall"] = round(float(np.mean(list(map(np.isin, wanted, found)))), 3)
        figures["faiss_rows_ms"] = milliseconds(model.interests, histories)
        figures["faiss_probes"] = [indexed.index.nprobe, indexed.index.nlist]
    return figures


def _generate(terminals: int, events: int) -> Records:
    """Each terminal has a few topics, and each topic has its hits and its long tail."""
    random = np.random.default_rng(0)
    ratings = np.ones(events, RATING)
    ratings["viewer"] = np.sort(random.integers(terminals, size=events, dtype=np.int32))
    ratings["at"] = np.arange(events)
    tastes = random.integers(TOPICS, size=(terminals, TOPICS_PER_TERMINAL), dtype=np.int32)
    topics = tastes[ratings["viewer"], random.integers(TOPICS_PER_TERMINAL, size=events)]
    ranks = (PAPER_VIDEOS // TOPICS * random.random(events) ** 2).astype(np.int32)
    ratings["video"] = ranks * TOPICS + topics
    return ratings


def _epoch() -> dict[str, Any]:
    ratings, random = _generate(PAPER_TERMINALS, PAPER_EVENTS), np.random.default_rng(0)
    started, wall_started = time.process_time(), time.perf_counter()
    training, _ = hold_out(ratings, random)
    sequences = Sequences.of(training)
    capiptv_trainer(sequences, SETTINGS, random).advance(sequences.batches_per_epoch)
    return {
        "videos": len(sequences.videos),
        "samples": sequences.samples,
        "cpu_seconds": round(time.process_time() - started),
        "wall_seconds": round(time.perf_counter() - wall_started),
        "peak_gigabytes": round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024e-9, 2),
    }
