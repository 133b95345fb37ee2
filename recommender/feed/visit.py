"""All that one request for a page knows about its viewer."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from accounts.models import Viewer
from recommender import feedback
from recommender.core.arrays import NO_IDS, Ints, Records
from recommender.core.candidates import Request
from recommender.core.ratings import RATING, rate
from recommender.eligibility import Who, sift_unseen
from recommender.feed.picks import Pick, Source
from recommender.feed.scroll import Scroll
from recommender.lists import cached_list
from recommender.store import Splice


@dataclass(frozen=True)
class Visit:
    who: Who
    scroll: Scroll
    history: Records  # their latest ratings
    cached: Ints
    splices: list[Splice]  # latest first
    older: Ints  # videos from further back in their history
    is_terminal: bool = False

    @classmethod
    def of(cls, viewer: Viewer | None, scroll: Scroll) -> Self:
        if viewer is None:
            return cls(Who(), scroll, np.empty(0, RATING), NO_IDS, [], NO_IDS)
        history = rate(*feedback.latest_of(viewer.pk))
        return cls(
            Who.of(viewer),
            scroll,
            history,
            *cached_list(viewer.pk),
            viewer.kind == Viewer.Kind.TERMINAL,
        )

    def request(self, recalled: Ints = NO_IDS) -> Request:
        served = np.fromiter(self.scroll.served, np.int32)
        return Request(self.history, self.cached, recalled, np.concatenate([served, self.older]))

    def fresh_picks(
        self, videos: Iterable[int], wanted: int, source: Source, because_of: int = 0
    ) -> Iterator[Pick]:
        """Those of the videos that are new to both the viewer and this scroll."""
        unserved = (video for video in videos if video not in self.scroll.served)
        for video, creator in sift_unseen(self.who, unserved, wanted):
            yield Pick(video, creator, source, because_of)
