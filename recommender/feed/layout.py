"""Lays picks out as a page: a share for each source, no repeats, no run of one creator."""

from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import chain

from recommender.feed.picks import Pick, Source
from recommender.feed.scroll import Scroll

# Of every ten places in a scroll, those that a source gets when it has something to offer.
ROUND = 10
RESERVED = {
    **dict.fromkeys([1, 3, 5], Source.RELATED),
    **dict.fromkeys([2, 7], Source.FOLLOWING),
    9: Source.TRIAL,
}
FARTHEST_LOOK = 400  # for a video by another creator


class Lane:
    """A stream of picks that is read no further than the page needs."""

    def __init__(self, picks: Iterable[Pick]) -> None:
        self._stream = iter(picks)
        self._passed_over: list[Pick] = []

    def take(self, on_page: Container[int], *, unless_by: int | None = None) -> Pick | None:
        for pick in self._picks():
            if pick.video not in on_page and (unless_by is None or pick.creator != unless_by):
                self._passed_over.remove(pick)
                return pick
        return None

    def _picks(self) -> Iterator[Pick]:
        yield from self._passed_over
        while len(self._passed_over) < FARTHEST_LOOK and (pick := next(self._stream, None)):
            self._passed_over.append(pick)
            yield pick


def lay_out(
    *,
    lead: Iterable[Pick],
    best: Iterable[Pick],
    reserved: Mapping[Source, Iterable[Pick]],
    last_resort: Iterable[Pick],
    scroll: Scroll,
    limit: int,
) -> list[Pick]:
    page = {pick.video: pick for pick in list(lead)[:limit]}
    creator = next(reversed(page.values())).creator if page else scroll.creator
    main, repeats = Lane(_distinct(best)), Lane(last_resort)
    lanes = {source: Lane(picks) for source, picks in reserved.items()}
    while len(page) < limit:
        owed = RESERVED.get((len(scroll.served) + len(page)) % ROUND)
        # In order of preference: anything unseen comes before the variety of a repeat.
        choices = chain(
            [(lanes[owed], creator)] if owed else [],
            [(main, creator), (main, None), (repeats, creator), (repeats, None)],
        )
        taken = (lane.take(page, unless_by=other_than) for lane, other_than in choices)
        pick = next(filter(None, taken), None)
        if pick is None:
            break
        page[pick.video], creator = pick, pick.creator
    return list(page.values())


def last_if_in(shunned: Container[int], picks: Iterable[Pick]) -> Iterator[Pick]:
    held_back = []
    for pick in picks:
        if pick.video in shunned:
            held_back.append(pick)
        else:
            yield pick
    yield from held_back


def _distinct(picks: Iterable[Pick]) -> Iterator[Pick]:
    met = set()
    for pick in picks:
        if pick.video not in met:
            met.add(pick.video)
            yield pick
