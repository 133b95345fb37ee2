"""A video as pages and the API show it. Built from plain rows: models load far slower."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, Literal, TypedDict

from django.db.models import QuerySet

from clipwell.paging import Page, page_by_key
from videos.media.covers import TILE_WIDTHS, small_name
from videos.media.frames import Layout
from videos.models import Processing, Rendition, Review, Video

Status = Literal["processing", "failed", "in_review", "rejected", "published"]
Row = Mapping[str, Any]


class Creator(TypedDict):
    username: str
    name: str


class Quality(TypedDict):
    name: str
    width: int
    height: int
    bitrate: int
    url: str


class Storyboard(Layout):
    url: str


class Track(TypedDict):
    language: str
    url: str


class Card(TypedDict):
    id: str
    title: str
    description: str
    tags: list[str]
    creator: Creator | None
    page_url: str
    video_url: str | None
    hls_url: str | None
    renditions: list[Quality]
    captions: list[Track]
    storyboard: Storyboard | None
    cover_url: str | None
    cover_srcset: str | None
    cover_placeholder: str | None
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
    *("renditions", "hls", "storyboard_layout", "poster_placeholder"),
    *("revision__cover_placeholder", "revision__languages"),
    *("owner__username", "owner__display_name"),
]
SRCSET = "".join(f"FILES/{small_name(width)} {width}w, " for width in TILE_WIDTHS)
SRCSET += "FILES/cover.jpg 540w"


def card(row: Row) -> Card:
    public_id, username = row["public_id"], row["owner__username"]
    ready = row["processing"] == Processing.READY
    files, layout = f"/media/{public_id}", row["storyboard_layout"]
    placeholder = (row["revision__cover_placeholder"] or row["poster_placeholder"]) if ready else ""
    return {
        "id": public_id,
        "title": row["revision__title"],
        "description": row["revision__description"],
        "tags": row["revision__tags"],
        "creator": username
        and {"username": username, "name": row["owner__display_name"] or username},
        # Written out, because reverse() would cost more than the rest of the card.
        "page_url": f"/watch/{public_id}",
        "video_url": f"{files}/video.mp4" if ready else None,
        "hls_url": f"{files}/master.m3u8" if row["hls"] else None,
        "renditions": [_quality(rendition, files) for rendition in row["renditions"]],
        "captions": [
            {"language": language, "url": f"{files}/captions/{language}.vtt"}
            for language in (row["revision__languages"] if ready else [])
        ],
        "storyboard": layout and layout | {"url": f"{files}/storyboard.jpg"},
        "cover_url": f"{files}/cover.jpg" if ready else None,
        "cover_srcset": SRCSET.replace("FILES", files) if placeholder else None,
        "cover_placeholder": placeholder or None,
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


def _quality(rendition: Rendition, files: str) -> Quality:
    return {
        "name": rendition["name"],
        "width": rendition["width"],
        "height": rendition["height"],
        "bitrate": rendition["bitrate"],
        "url": f"{files}/{rendition['name']}.mp4",
    }


def _status(row: Row) -> Status:
    if row["processing"] == Processing.FAILED:
        return "failed"
    if row["processing"] != Processing.READY:
        return "processing"
    if row["review"] == Review.PENDING:
        return "in_review"
    return "published" if row["review"] == Review.APPROVED else "rejected"
