"""A video as pages and the API show it. Built from plain rows: models load far slower."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, Literal, TypedDict

from django.db.models import QuerySet

from clipwell.paging import Page, page_by_key
from videos.models import Processing, Review, Video

Status = Literal["processing", "failed", "in_review", "rejected", "published"]
Row = Mapping[str, Any]


class Creator(TypedDict):
    username: str
    name: str


class Card(TypedDict):
    id: str
    title: str
    description: str
    tags: list[str]
    creator: Creator | None
    page_url: str
    video_url: str | None
    cover_url: str | None
    duration: float | None
    width: int | None
    height: int | None
    published_at: datetime | None
    plays: int
    likes: int
    dislikes: int
    favorites: int
    status: Status
    reason: str
    privacy: Literal["public", "unlisted", "private"]
    revision: int


COLUMNS = [
    *("id", "public_id", "processing", "review", "privacy", "reason", "published_at"),
    *("duration", "width", "height", "plays", "likes", "dislikes", "favorites"),
    *("revision__number", "revision__title", "revision__description", "revision__tags"),
    *("owner__username", "owner__display_name"),
]


def card(row: Row) -> Card:
    public_id, username = row["public_id"], row["owner__username"]
    ready = row["processing"] == Processing.READY
    return {
        "id": public_id,
        "title": row["revision__title"],
        "description": row["revision__description"],
        "tags": row["revision__tags"],
        "creator": username
        and {"username": username, "name": row["owner__display_name"] or username},
        # Written out, because reverse() would cost more than the rest of the card.
        "page_url": f"/watch/{public_id}",
        "video_url": f"/media/{public_id}/video.mp4" if ready else None,
        "cover_url": f"/media/{public_id}/cover.jpg" if ready else None,
        "duration": row["duration"],
        "width": row["width"],
        "height": row["height"],
        "published_at": row["published_at"],
        "plays": row["plays"],
        "likes": row["likes"],
        "dislikes": row["dislikes"],
        "favorites": row["favorites"],
        "status": _status(row),
        "reason": row["reason"],
        "privacy": row["privacy"],
        "revision": row["revision__number"],
    }


def one_card(videos: QuerySet[Video], public_id: str) -> Card:
    return card(videos.values(*COLUMNS).get(public_id=public_id))


def cards_by_key(videos: QuerySet[Video], keys: Iterable[int]) -> dict[int, Card]:
    """The cards of those `keys` that are among `videos`, in the keys' order."""
    keys = list(keys)
    rows = {row["id"]: row for row in videos.filter(pk__in=keys).values(*COLUMNS)}
    return {key: card(rows[key]) for key in keys if key in rows}


def page_of_cards(videos: QuerySet[Video], order: str, cursor: str, limit: int) -> Page[Card]:
    """A page in the order of one column, such as "-published_at"."""
    rows = videos.values(*dict.fromkeys([*COLUMNS, order.removeprefix("-")]))
    page = page_by_key(rows, (order, "-id" if order.startswith("-") else "id"), cursor, limit)
    return Page([card(row) for row in page.results], page.cursor)


def _status(row: Row) -> Status:
    if row["processing"] == Processing.FAILED:
        return "failed"
    if row["processing"] != Processing.READY:
        return "processing"
    if row["review"] == Review.PENDING:
        return "in_review"
    return "published" if row["review"] == Review.APPROVED else "rejected"
