"""Where a page's videos come from. Each source is lazy: one that is not read costs nothing."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.db.models import F, OuterRef, QuerySet, Subquery

from accounts.models import Follow
from clipwell import clock
from clipwell.prepared import prepared
from engagement.models import Play
from recommender.core.candidates import SOURCES
from recommender.core.ordered import Neighbours
from recommender.core.ranking import Ranked
from recommender.core.ratings import endorsement, in_time_order
from recommender.core.trends import Trends
from recommender.eligibility import sift_unseen, unseen, worth_repeating
from recommender.feed.picks import Pick, Source
from recommender.feed.visit import Visit
from recommender.related import neighbours
from videos.models import Video

SPLICE_LEADS_FOR = 30 * 60 * clock.SECOND
LATEST_RATINGS = 3  # a video that is newer than the model counts while it is among these
MOST_RELATED = 30
MOST_FOLLOWED = 200
SPARE = 100  # beyond a page, so that there is a choice of creators


def spliced(visit: Visit) -> Iterator[Pick]:
    """The five of the latest like. A new like may bring back one that was only preloaded."""
    for splice in visit.splices[:1]:
        if clock.now() - splice.at < SPLICE_LEADS_FOR:
            served = visit.scroll.served if splice.at < visit.scroll.at else ()
            videos = [video for video in splice.videos if video not in served]
            for video, creator in sift_unseen(visit.who, videos, len(videos)):
                yield Pick(video, creator, Source.SPLICE, splice.liked)


def ranked_picks(visit: Visit, ranked: Ranked, wanted: int) -> Iterator[Pick]:
    videos: list[int] = ranked.videos.tolist()
    spliced_for = {video: splice.liked for splice in visit.splices for video in splice.videos}
    place = 0
    for video, creator in sift_unseen(visit.who, videos, wanted):
        place = videos.index(video, place)
        source = Source(SOURCES[ranked.sources[place]])
        if video in spliced_for:
            yield Pick(video, creator, Source.SPLICE, spliced_for[video])
        else:
            because_of = ranked.because[place] if source is Source.NEIGHBOURS else 0
            yield Pick(video, creator, source, int(because_of))


def reserves(visit: Visit, trends: Trends, wanted: int) -> Iterator[Pick]:
    """For a viewer who has seen most of the candidates, or a site with little feedback."""
    yield from visit.fresh_picks(visit.cached.tolist(), wanted, Source.LFM)
    yield from visit.fresh_picks(trends.leaders.tolist(), wanted, Source.TRENDING)
    latest = unseen(visit.who).order_by("-published_at", "-pk")
    yield from _unserved(visit, latest, wanted + SPARE, Source.LATEST)


def related(visit: Visit, model: Neighbours) -> Iterator[Pick]:
    """Neighbours of what the viewer has just enjoyed, where the model has none to offer."""
    for seed in _beyond_the_model(visit, model, enjoyed=True)[:1]:
        similar = islice(neighbours(seed), MOST_RELATED)
        yield from visit.fresh_picks(similar, MOST_RELATED, Source.RELATED, seed)


def shunned(visit: Visit, model: Neighbours) -> set[int]:
    """Neighbours of what the viewer has just disliked, where the model cannot tell them."""
    seeds = _beyond_the_model(visit, model, enjoyed=False)[:1]
    return {video for seed in seeds for video in islice(neighbours(seed), MOST_RELATED)}


def following(visit: Visit) -> Iterator[Pick]:
    if visit.who.user:
        latest = (video for (video,) in _latest_from_followed(visit.who.user))
        yield from visit.fresh_picks(latest, 6, Source.FOLLOWING)


def again(visit: Visit, wanted: int) -> Iterator[Pick]:
    """Seen videos, the one seen longest ago first."""
    if visit.who.viewer:
        plays = Play.objects.filter(viewer=visit.who.viewer, video=OuterRef("pk"))
        last_seen = Subquery(plays.order_by("-at").values("at")[:1])
        videos = worth_repeating(visit.who).annotate(last_seen=last_seen)
        oldest = videos.order_by(F("last_seen").asc(nulls_last=True), "pk")
        yield from _unserved(visit, oldest, wanted + SPARE, Source.AGAIN)


def _beyond_the_model(visit: Visit, model: Neighbours, *, enjoyed: bool) -> list[int]:
    latest = in_time_order(visit.history)[::-1][:LATEST_RATINGS]
    latest = latest[endorsement(latest) > 0 if enjoyed else latest["score"] < 0]
    return list(latest["video"][~model.knows(latest["video"])].tolist())


@prepared
def _latest_from_followed(user: int) -> QuerySet[Any, Any]:
    videos = Video.objects.filter(owner__in=Follow.objects.filter(follower=user).values("creator"))
    return videos.order_by("-published_at").values_list("pk")[:MOST_FOLLOWED]


def _unserved(visit: Visit, videos: QuerySet[Any], wanted: int, source: Source) -> Iterator[Pick]:
    served = visit.scroll.served
    for video, creator in videos.values_list("pk", "owner")[: wanted + len(served)]:
        if video not in served:
            yield Pick(video, creator, source)
