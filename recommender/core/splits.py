"""Ways to hide some ratings, to see afterwards whether a model finds them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from recommender.core.arrays import Ints, Mask, Records
from recommender.core.ratings import endorsement

HIDDEN_SHARE = 0.2
NEW_VIEWER_SHARE = 0.1


@dataclass(frozen=True)
class Split:
    train: Records  # what the models are fitted on
    known: Records  # the viewers' histories when they ask
    hidden: Records


def by_time(ratings: Records) -> Split:
    """The site's latest fifth is hidden."""
    later = ratings["at"] > np.quantile(ratings["at"], 1 - HIDDEN_SHARE, method="lower")
    return Split(ratings[~later], ratings[~later], ratings[later])


def leave_one_out(ratings: Records) -> Split:
    """Each viewer's last endorsed video is hidden, with whatever they skipped after it."""
    steps, _ = _steps(ratings)
    last = np.zeros(ratings["viewer"].max() + 1, int)
    np.maximum.at(last, ratings["viewer"], np.where(endorsement(ratings) > 0, steps, 0))
    later: Mask = (steps >= last[ratings["viewer"]]) & (last[ratings["viewer"]] > 0)
    return Split(ratings[~later], ratings[~later], ratings[later])


def new_viewers(ratings: Records) -> Split:
    """A tenth of the viewers are left out of training, and their latest fifth is hidden."""
    viewers = np.random.default_rng(0).permutation(np.unique(ratings["viewer"]))
    new = np.isin(ratings["viewer"], viewers[: round(NEW_VIEWER_SHARE * len(viewers))])
    steps, sizes = _steps(ratings)
    later = new & (steps >= np.maximum(1, ((1 - HIDDEN_SHARE) * sizes).astype(int)))
    return Split(ratings[~new], ratings[~later], ratings[later])


SPLITS: dict[str, Callable[[Records], Split]] = {
    "time": by_time,
    "leave-one-out": leave_one_out,
    "users": new_viewers,
}


def _steps(ratings: Records) -> tuple[Ints, Ints]:
    """Each rating's place in its viewer's history, and that history's length."""
    _, starts, sizes = np.unique(ratings["viewer"], return_index=True, return_counts=True)
    steps = np.empty(len(ratings), int)
    by_time = np.lexsort((ratings["at"], ratings["viewer"]))
    steps[by_time] = np.arange(len(ratings)) - np.repeat(starts, sizes)
    return steps, np.repeat(sizes, sizes)
