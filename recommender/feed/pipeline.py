"""The feed: the latest splice, then the cached list, then trending, new and seen videos."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Count, QuerySet

from accounts.models import Viewer
from clipwell import clock
from engagement.models import Play, Reaction, Vote
from recommender.eligibility import first_among, offerable, unseen
from recommender.feed.scroll import Scroll
from recommender.lists import cached_list
from recommender.refreshing import Refreshing
from videos.models import Video

TRENDING_PLAYS = 5000


@dataclass(frozen=True)
class Pick:
    video: int
    source: str
    because_of: int | None = None


def feed(viewer: Viewer | None, scroll: Scroll, limit: int) -> tuple[list[Pick], Scroll]:
    now = clock.now()
    picks: dict[int, Pick] = {}
    for allowed, offered in _sources(viewer, scroll, limit):
        new = {pick.video: pick for pick in reversed(offered) if pick.video not in picks}
        keys = [pick.video for pick in offered if new.get(pick.video) is pick]
        picks |= {key: new[key] for key in first_among(allowed, keys, limit - len(picks))}
        if len(picks) == limit:
            break
    return list(picks.values()), scroll.after(picks, now)


def _sources(
    viewer: Viewer | None, scroll: Scroll, limit: int
) -> Iterator[tuple[QuerySet[Video], list[Pick]]]:
    def unserved(videos: list[int], source: str) -> list[Pick]:
        return [Pick(video, source) for video in videos if video not in scroll.served]

    def keys(videos: QuerySet[Video]) -> list[int]:
        return list(videos.values_list("pk", flat=True)[: limit + len(scroll.served)])

    if viewer:
        videos, splices = cached_list(viewer.pk)
        led = [
            Pick(video, "splice", splice.liked)
            for splice in splices[:1]
            for video in splice.videos
            if splice.at > scroll.at or video not in scroll.served
        ]
        yield unseen(viewer), led + unserved(videos.tolist(), "taste")
    yield unseen(viewer), unserved(_trending(), "trending")
    yield unseen(viewer), unserved(keys(unseen(viewer).order_by("-published_at")), "fresh")
    if viewer:
        disliked = Reaction.objects.filter(viewer=viewer, vote=Vote.DISLIKE).values("video")
        again = offerable(viewer).exclude(pk__in=disliked)
        yield again, unserved(keys(again.order_by("published_at")), "again")


@Refreshing
def _trending() -> list[int]:
    times = Play.objects.order_by("-at").values_list("at", flat=True)
    since = next(iter(times[TRENDING_PLAYS : TRENDING_PLAYS + 1]), 0)
    counts = Play.objects.filter(at__gte=since).values_list("video")
    ranked = counts.annotate(viewers=Count("viewer", distinct=True)).order_by("-viewers", "video")
    return [video for video, _ in ranked[:600]]
