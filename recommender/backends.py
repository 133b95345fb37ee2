"""The recall back ends by name. Each recommends from a history, also for a viewer it never saw."""

from collections.abc import Callable
from typing import Protocol

from recommender import feedback, serving, similarity
from recommender.core.arrays import Ints, Records
from recommender.core.popular import Popular


class Backend(Protocol):
    def recommend(self, history: Records, count: int) -> Ints:
        """At most `count` distinct videos, best first, none of them in `history`."""


def _lfm() -> Backend | None:
    served = serving.in_service()
    return served.models.factors if served.factors_as_of else None


# Each gives None until it has been trained.
BACKENDS: dict[str, Callable[[], Backend | None]] = {
    "lfm": _lfm,
    "itemcf": similarity.itemcf,
    "capiptv": lambda: serving.in_service().capiptv,
    "popular": lambda: Popular.fit(feedback.all_ratings()),
}
