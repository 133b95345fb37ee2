"""Does each member of a household get served? On households made up from MovieLens users.

No log at hand has both households and clocks, so three users share a made-up terminal, each in a
time slot of their own.
"""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from benchmarks.capiptv_protocol import (
    DEPTH,
    KNOWN_SHARE,
    Case,
    capiptv_trainer,
    endorsed_videos,
    means,
    over_seeds,
    score,
    score_list,
    split_viewers,
)
from benchmarks.event_files import MOVIELENS, read_ratings
from recommender.core.arrays import Ints, Records
from recommender.core.capiptv import CapIPTV, Settings, Weights
from recommender.core.hours import MICROSECONDS_PER_DAY as DAY
from recommender.core.sequences import Sequences

SEEDS = 10  # the differences are small beside the spread
HOUR = DAY // 24
SLOTS = (8, 15, 21)  # the hour in the middle of each member's sittings
SLOT_HOURS = 3
DAYS = 30
CUT = int(KNOWN_SHARE * DAYS) * DAY
REGROUPINGS = 10  # of the few validation and test users, to have more households to judge by
INTERESTS = (1, 4)


class Household(NamedTuple):
    ratings: Records  # in time order
    slots: Ints  # of each rating's member

    def history(self) -> Records:
        return self.ratings[self.ratings["at"] < CUT]

    def wanted(self, slots: Sequence[int] = SLOTS) -> Ints:
        later = self.ratings["at"] >= CUT
        return endorsed_videos(self.ratings[later & np.isin(self.slots, slots)])

    def least_active(self) -> int:
        known = self.slots[self.ratings["at"] < CUT]
        return min(SLOTS, key=lambda slot: int(np.sum(known == slot)))


def run() -> dict[str, Any]:
    ratings = read_ratings(MOVIELENS)
    found = [dict(_experiments(ratings, seed)) for seed in range(SEEDS)]
    return {name: over_seeds([each[name] for each in found]) for name in found[0]}


def _experiments(ratings: Records, seed: int) -> Iterator[tuple[str, dict[str, float]]]:
    random = np.random.default_rng(seed)
    users, *unseen = split_viewers(ratings, random)
    sequences = Sequences.of(np.concatenate([home.ratings for home in _merge(users, random)]))
    validation, test = (
        [home for _ in range(REGROUPINGS) for home in _merge(group, random)] for group in unseen
    )
    judged = [Case(home.history(), home.wanted()) for home in validation if len(home.wanted())]
    for interests in INTERESTS:
        model = _fit(sequences, Settings(interests=interests), judged, random)
        yield f"K = {interests}", _serve(model, test, by_hour=False)
        if interests > 1:  # one interest has nothing to be weighed against
            yield f"K = {interests}, with the hour", _serve(model, test, by_hour=True)


def _merge(users: list[Records], random: np.random.Generator) -> Iterator[Household]:
    """Each member's ratings keep their order, spread evenly over the days."""
    size = len(SLOTS)
    groups = random.permutation(len(users))[: len(users) // size * size].reshape(-1, size)
    for terminal, group in enumerate(groups):
        members = [users[user].copy() for user in group]
        for member, slot in zip(members, SLOTS, strict=True):
            days = np.arange(len(member)) * DAYS // len(member)
            hours = slot + SLOT_HOURS * (random.random(len(member)) - 0.5)
            member["at"] = np.sort(days * DAY + hours * HOUR)
            member["viewer"] = terminal
        ratings, slots = np.concatenate(members), np.repeat(SLOTS, list(map(len, members)))
        order = np.argsort(ratings["at"])
        firsts = order[np.sort(np.unique(ratings["video"][order], return_index=True)[1])]
        yield Household(ratings[firsts], slots[firsts])


def _fit(
    sequences: Sequences, settings: Settings, judged: list[Case], random: np.random.Generator
) -> CapIPTV:
    def model(weights: Weights) -> CapIPTV:
        return CapIPTV(sequences.videos, settings=settings, **weights)

    trainer = capiptv_trainer(sequences, settings, random)
    return model(trainer.best(lambda weights: score(model(weights), judged)["ndcg"])[0])


def _serve(model: CapIPTV, homes: list[Household], by_hour: bool) -> dict[str, float]:
    """Each member switches the television on in their slot, and looks for their own videos."""
    everyone, least_active = [], []
    for home in homes:
        for slot in SLOTS:
            if not len(wanted := home.wanted([slot])):
                continue
            now = CUT + slot * HOUR if by_hour else None
            mixed = score_list(model.recommend(home.history(), DEPTH, now), wanted)
            rows = [row.videos for row in model.interests(home.history(), DEPTH, now)]
            columns = [video for each in zip_longest(*rows) for video in each if video is not None]
            found = {
                "recall": mixed["recall"],
                "ndcg": mixed["ndcg"],
                "rows_recall": score_list(np.array(columns), wanted)["recall"],
            }
            everyone.append(found)
            if slot == home.least_active():
                least_active.append(found)
    groups = {"least_active": least_active, "everyone": everyone}
    return {
        f"{group}_{name}": figure
        for group, members in groups.items()
        for name, figure in means(members).items()
    }
