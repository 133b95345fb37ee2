"""New videos get a share of every feed until people have had the chance to judge them."""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta

from django.utils import timezone
from redis import RedisError

from recommender import store
from recommender.feed.picks import Pick, Source
from recommender.feed.visit import Visit
from recommender.refreshing import RefreshingEachSecond
from videos.visibility import listed

# A trial ends with the first of these.
MOST_PLAYS, MOST_SHOWINGS, LONGEST = 20, 500, timedelta(days=14)

AT_ONCE = 60
PER_CREATOR = 3  # at once, so that uploading a hundred videos buys no more room
MOST_WAITING = 3000


def trials(visit: Visit) -> Iterator[Pick]:
    """The least shown first."""
    showings = _showings(_on_trial())
    running = [video for video, count in showings.items() if count < MOST_SHOWINGS]
    # Ties fall differently for each viewer, and the same way each time.
    running.sort(key=lambda video: (showings[video], hash((visit.who.viewer, video))))
    yield from visit.fresh_picks(running, 4, Source.TRIAL)


@RefreshingEachSecond
def _on_trial() -> list[int]:
    new = listed().filter(published_at__gt=timezone.now() - LONGEST, plays__lt=MOST_PLAYS)
    creators = dict(new.order_by("-published_at").values_list("pk", "owner")[:MOST_WAITING])
    showings = _showings(list(creators))
    taken: Counter[int | None] = Counter()
    chosen = []
    for video in sorted(creators, key=showings.__getitem__):
        taken[creators[video]] += 1
        if taken[creators[video]] <= PER_CREATOR and showings[video] < MOST_SHOWINGS:
            chosen.append(video)
    return chosen[:AT_ONCE]


def _showings(videos: list[int]) -> dict[int, int]:
    try:
        return dict(zip(videos, store.trial_showings(videos), strict=True)) if videos else {}
    except RedisError:
        return dict.fromkeys(videos, 0)
