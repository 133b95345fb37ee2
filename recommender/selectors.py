"""Recommendations as the cards that pages and the API show."""

from typing import TypedDict

from django.utils.translation import gettext_lazy as _

from accounts.models import Viewer
from clipwell.paging import Page
from recommender.eligibility import first_among
from recommender.feed.pipeline import Pick, feed
from recommender.feed.scroll import Scroll
from recommender.similarity import itemcf
from videos.cards import Card, cards_by_key
from videos.visibility import listed

EXPLANATIONS = {
    "splice": _("Because you liked “%(title)s”"),
    "taste": _("Picked for your taste"),
    "trending": _("Trending"),
    "fresh": _("New on the site"),
    "again": _("Watch again"),
}


class Why(TypedDict):
    source: str
    text: str
    video: str | None


class FeedCard(Card):
    why: Why


def feed_page(viewer: Viewer | None, *, cursor: str, limit: int) -> Page[FeedCard]:
    picks, scroll = feed(viewer, Scroll.from_cursor(cursor), limit)
    causes = [pick.because_of for pick in picks if pick.because_of]
    cards = cards_by_key(listed(), [pick.video for pick in picks] + causes)
    results: list[FeedCard] = [
        {**cards[pick.video], "why": _why(pick, cards)} for pick in picks if pick.video in cards
    ]
    return Page(results, scroll.cursor() if len(picks) == limit else None)


def similar_videos(video_id: int, *, limit: int) -> Page[Card]:
    similar, _cosines = itemcf().similar(video_id)
    keys = first_among(listed(), similar.tolist(), limit)
    return Page(list(cards_by_key(listed(), keys).values()))


def _why(pick: Pick, cards: dict[int, Card]) -> Why:
    cause = cards.get(pick.because_of or 0)
    if cause:
        text = EXPLANATIONS[pick.source] % {"title": cause["title"]}
    else:
        # A video that is no longer listed is not named.
        text = str(EXPLANATIONS["taste" if pick.because_of else pick.source])
    return {"source": pick.source, "text": text, "video": cause["id"] if cause else None}
