"""Recommendations as the cards that pages and the API show."""

from typing import TypedDict

from django.utils.translation import gettext as _

from accounts.models import Viewer
from clipwell.paging import Page
from engagement.models import Reaction, Vote
from recommender.eligibility import Who, first_passing, sift_offerable
from recommender.feed.picks import Pick, Source
from recommender.feed.pipeline import feed
from recommender.feed.scroll import Scroll
from recommender.related import neighbours
from videos.cards import Card, cards_by_key
from videos.visibility import listed


class Why(TypedDict):
    source: Source
    text: str
    video: str | None


class FeedCard(Card):
    why: Why


def feed_page(viewer: Viewer | None, *, cursor: str, limit: int) -> Page[FeedCard]:
    picks, scroll = feed(viewer, Scroll.from_cursor(cursor), limit)
    cards = list(feed_cards(viewer, picks).values())
    return Page(cards, scroll.cursor() if len(picks) == limit else None)


def feed_cards(viewer: Viewer | None, picks: list[Pick]) -> dict[int, FeedCard]:
    causes = {pick.because_of for pick in picks if pick.because_of}
    cards = cards_by_key(listed(), [*(pick.video for pick in picks), *causes])
    # A video that is no longer listed is not named.
    named = _name_causes(viewer, {key: cards[key] for key in causes if key in cards})
    texts = _plain_reasons()

    def why(pick: Pick) -> Why:
        if pick.because_of in named:
            cause = cards[pick.because_of]["id"]
            return {"source": pick.source, "text": named[pick.because_of], "video": cause}
        text = texts.get(pick.source, texts[Source.TASTE])
        return {"source": pick.source, "text": text, "video": None}

    shown = (pick for pick in picks if pick.video in cards)
    return {pick.video: {**cards[pick.video], "why": why(pick)} for pick in shown}


def similar_videos(video_id: int, *, limit: int) -> Page[Card]:
    keys = first_passing(sift_offerable, Who(), neighbours(video_id), limit)
    return Page(list(cards_by_key(listed(), keys).values()))


def _plain_reasons() -> dict[Source, str]:
    return {
        Source.TASTE: _("Picked for your taste"),
        Source.INTEREST: _("Like what is watched on this TV"),
        Source.UNFINISHED: _("Not finished yet"),
        Source.TRENDING: _("Trending"),
        Source.FOLLOWING: _("From a creator you follow"),
        Source.TRIAL: _("New on the site"),
        Source.LATEST: _("More to discover"),
        Source.AGAIN: _("Watch again"),
    }


def _name_causes(viewer: Viewer | None, causes: dict[int, Card]) -> dict[int, str]:
    """For each of these videos, a sentence that says what the viewer really did with it."""
    if not causes:
        return {}
    sentences = dict.fromkeys(causes, _("Because you watched “%(title)s”"))
    reactions = Reaction.objects.filter(viewer=viewer, video__in=causes)
    for video, vote, favorite in reactions.values_list("video", "vote", "favorite"):
        if vote == Vote.LIKE:
            sentences[video] = _("Because you liked “%(title)s”")
        elif favorite:
            sentences[video] = _("Because you favorited “%(title)s”")
    return {key: sentences[key] % {"title": card["title"]} for key, card in causes.items()}
