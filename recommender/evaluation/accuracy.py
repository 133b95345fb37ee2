"""Recall, hit rate, NDCG and coverage, with every video as a possible answer."""

from collections.abc import Iterable, Iterator

import numpy as np

from clipwell.progress import Report
from recommender.backends import Backend
from recommender.core.arrays import Ints
from recommender.core.holdout import by_viewer
from recommender.core.metrics import measure
from recommender.core.ranking import SWITCHES
from recommender.core.ratings import endorsement
from recommender.core.splits import Split
from recommender.evaluation.contenders import Contenders

MOST_JUDGES = 10_000
ABLATIONS = ("learning", *SWITCHES)


def judges_of(split: Split) -> Ints:
    viewers = np.unique(split.hidden["viewer"][endorsement(split.hidden) > 0])
    return np.sort(np.random.default_rng(0).permutation(viewers)[:MOST_JUDGES])


def compare(
    contenders: Contenders, split: Split, *, depth: int, ablate: Iterable[str], report: Report
) -> dict[str, dict[str, float]]:
    judges = judges_of(split)
    histories = by_viewer(split.known, judges)
    wanted = [held["video"][endorsement(held) > 0] for held in by_viewer(split.hidden, judges)]
    catalogue = len(np.union1d(split.known["video"], split.hidden["video"]))

    def backends() -> Iterator[tuple[str, Backend]]:
        yield from contenders.by_name().items()
        yield from ((f"feed without {name}", contenders.feed_without(name)) for name in ablate)

    scores = {}
    for name, backend in backends():
        report(f"Asking {name}")
        lists = [backend.recommend(history, depth) for history in histories]
        scores[name] = measure(lists, wanted, depth, catalogue)
    return scores
