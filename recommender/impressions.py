"""What each feed showed. A request leaves a note in Redis, and a worker writes the rows."""

import logging
from collections.abc import Sequence

import orjson
from django.db.models import Max
from redis import RedisError

from clipwell import clock
from recommender import store
from recommender.feed.picks import Pick, Source
from recommender.models import Impression

logger = logging.getLogger(__name__)

KEPT_FOR = 30 * 24 * 3600 * clock.SECOND
MOST_KEPT = 20_000_000
PAGES_PER_WRITE = 200
ROWS_PER_DELETE = 20_000


def record(viewer: int | None, picks: Sequence[Pick], *, position: int, run: int | None) -> None:
    page = [clock.now(), viewer, position, run, [(pick.video, pick.source) for pick in picks]]
    trials = [pick.video for pick in picks if pick.source is Source.TRIAL]
    try:
        store.push_page(orjson.dumps(page), trials=trials)
    except RedisError as error:
        logger.warning("A page's impressions are lost: %s", error)


def drain() -> None:
    while pages := store.pop_pages(PAGES_PER_WRITE):
        Impression.objects.bulk_create(
            Impression(at=at, viewer=viewer, video=video, position=place, source=source, run=run)
            for at, viewer, position, run, picks in map(orjson.loads, pages)
            for place, (video, source) in enumerate(picks, position)
        )
        if len(pages) < PAGES_PER_WRITE:
            break


def prune() -> None:
    """Delete the old and the surplus, in short statements that hold up no other writer."""
    rows = Impression.objects.values_list("pk", flat=True)
    newest = Impression.objects.aggregate(pk=Max("pk"))["pk"] or 0
    expired = rows.filter(at__lt=clock.now() - KEPT_FOR).order_by("-at").first() or 0
    last = max(expired, newest - MOST_KEPT)
    while (first := rows.order_by("pk").first()) and first <= last:
        Impression.objects.filter(pk__lte=min(last, first + ROWS_PER_DELETE)).delete()
