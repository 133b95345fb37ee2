"""How far a creator's videos have come in being converted."""

from collections.abc import Iterable
from typing import Any, Literal, TypedDict, cast

from django.db.models import Func, IntegerField, OuterRef, Subquery

from clipwell.paging import Page
from videos.cards import Card
from videos.models import Job, Processing


class Progress(TypedDict):
    step: Literal["playable", "renditions"] | None
    state: Literal["queued", "running", "failed", "done"]
    place: int | None
    percent: int
    reason: str


NOTHING_TO_DO: Progress = {
    "step": None,
    "state": "done",
    "place": None,
    "percent": 100,
    "reason": "",
}


def with_progress(page: Page[Card]) -> Page[dict[str, Any]]:
    found = progress_of(card["id"] for card in page.results)
    return Page([{**card, "progress": found.get(card["id"])} for card in page.results], page.cursor)


def progress_of(public_ids: Iterable[str]) -> dict[str, Progress]:
    """Of those videos that still need work. Place 1 is the next to be taken."""
    ahead = Job.objects.filter(
        step=OuterRef("step"), state=Processing.QUEUED, pk__lte=OuterRef("pk")
    )
    place = Subquery(ahead.values(count=Func("pk", function="COUNT", output_field=IntegerField())))
    rows = (
        Job.objects.filter(video__public_id__in=list(public_ids))
        .annotate(place=place)
        .values("video__public_id", "step", "state", "place", "percent", "reason")
    )
    found = {}
    for row in map(dict, rows):
        if row["state"] != Processing.QUEUED:
            row["place"] = None
        public_id = str(row.pop("video__public_id"))
        found[public_id] = cast(Progress, row)
    return found
