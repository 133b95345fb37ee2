"""Two experiments on reacting between trainings: how fast it is, and how much it helps."""

import secrets
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from clipwell import clock
from clipwell.progress import Report
from recommender import store
from recommender.core.arrays import NO_IDS, Ints, Records
from recommender.core.descent import Problem
from recommender.core.evidence import Evidence
from recommender.core.holdout import by_viewer
from recommender.core.itemcf import NO_CHANGES, Fans, ItemCF
from recommender.core.ratings import in_time_order, is_positive, pair_keys
from recommender.core.splits import Split
from recommender.evaluation.contenders import Contenders
from recommender.splice import SPLICE_LENGTH

TIMED_LIKES = 7
REPLAYED_LIKES = 12_000
REPLAY_DEPTH = 10


def reaction_times(contenders: Contenders, split: Split) -> dict[str, float]:
    """The median milliseconds from one new like to a changed list in Redis, three ways."""
    model = contenders.feed.models.factors
    likes = np.random.default_rng(0).permutation(split.hidden[is_positive(split.hidden)])

    def train_on(ratings: Records, like: Records, history: Records, viewer: int) -> None:
        trained = Problem(ratings).fit(model.loss, start=model).model
        store.publish([(viewer, trained.recommend(history, store.LIST_LENGTH))], as_of=clock.now())

    def build_and_splice(ratings: Records, like: Records, history: Records, viewer: int) -> None:
        _splice(ItemCF(Fans.fit(ratings), NO_CHANGES), viewer, like["video"][0], history)

    def cached_splice(ratings: Records, like: Records, history: Records, viewer: int) -> None:
        fans = contenders.itemcf.fans
        itemcf = ItemCF(fans, fans.changes(like, is_positive(like)))
        _splice(itemcf, viewer, like["video"][0], history)

    ways: dict[str, Callable[[Records, Records, Records, int], None]] = {
        "training on from the saved model": train_on,
        "building the similarities and splicing": build_and_splice,
        "splicing from the stored similarities": cached_splice,
    }
    times: dict[str, list[float]] = {name: [] for name in ways}
    for like in likes[:TIMED_LIKES, np.newaxis]:
        ratings = np.insert(split.train, pair_keys(split.train).searchsorted(pair_keys(like)), like)
        history = by_viewer(ratings, like["viewer"])[0]
        with _scratch_list(model.recommend(history, store.LIST_LENGTH)) as viewer:
            for name, react in ways.items():
                started = time.perf_counter()
                react(ratings, like, history, viewer)
                times[name].append(1000 * (time.perf_counter() - started))
    return {name: statistics.median(taken) for name, taken in times.items() if taken}


def replay(contenders: Contenders, split: Split, report: Report) -> dict[str, float]:
    """With the models frozen: how often was the next liked video among the first ten?"""
    fans = np.random.default_rng(0).permutation(
        np.unique(split.hidden["viewer"][is_positive(split.hidden)])
    )
    hits: Counter[str] = Counter()
    likes = 0
    for past, future in zip(
        by_viewer(split.known, fans), by_viewer(split.hidden, fans), strict=True
    ):
        for liked, lists in _lists_before_each_like(contenders, past, in_time_order(future)):
            hits.update({name: int(liked in top[:REPLAY_DEPTH]) for name, top in lists.items()})
            likes += 1
        report("Replaying likes", likes)
        if likes >= REPLAYED_LIKES:
            break
    return {name: count / likes for name, count in hits.items()}


def _lists_before_each_like(
    contenders: Contenders, past: Records, future: Records
) -> Iterator[tuple[int, dict[str, Ints]]]:
    models = contenders.feed.models
    stale = contenders.by_name()["lfm"].recommend(past, store.LIST_LENGTH)
    with _scratch_list(stale) as viewer:
        for step in np.flatnonzero(is_positive(future)):
            history = np.concatenate([past, future[:step]])
            spliced = store.read(viewer).videos
            tastes = models.factors.solve(history), Evidence.of(history, models).tastes[0]
            solved, recent = (
                models.factors.recommend_for(t, history, REPLAY_DEPTH) for t in tastes
            )
            lists = {
                "stale LFM list": _unseen(stale, history),
                "the paper's splice": _unseen(NO_IDS if spliced is None else spliced, history),
                "factors solved again": solved,
                "the same, by recency": recent,
                "feed": contenders.feed.recommend(history, REPLAY_DEPTH),
            }
            yield future["video"][step], lists
            _splice(contenders.itemcf, viewer, future["video"][step], history)


def _splice(itemcf: ItemCF, viewer: int, liked: int, history: Records) -> None:
    five = _unseen(itemcf.similar(liked)[0], history)[:SPLICE_LENGTH]
    store.splice(viewer, store.Splice(liked, five.tolist(), clock.now()))


def _unseen(videos: Ints, history: Records) -> Ints:
    return videos[~np.isin(videos, history["video"])]


@contextmanager
def _scratch_list(videos: Ints) -> Iterator[int]:
    """A list in the real Redis, under a negative key that no viewer has."""
    viewer = -1 - secrets.randbelow(2**31)
    store.publish([(viewer, videos)], as_of=0)
    try:
        yield viewer
    finally:
        store.forget([viewer])
