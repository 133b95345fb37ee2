"""The rows of the TV page."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, TypedDict

from django.utils.translation import gettext as _

from accounts.models import Viewer
from engagement.selectors import unfinished
from recommender import impressions
from recommender.eligibility import Who, worth_repeating
from recommender.feed.interests import interest_rows
from recommender.feed.picks import Pick, Source
from recommender.feed.pipeline import feed
from recommender.feed.scroll import Scroll
from recommender.feed.visit import Visit
from recommender.selectors import FeedCard, feed_cards
from recommender.serving import in_service
from recommender.trending import trends
from videos.cards import Card, cards_by_key
from videos.visibility import listed

NAMING_VIDEOS = 8


class RowCard(FeedCard):
    resume_at: float


class Row(TypedDict):
    kind: Literal["continue", "household", "interest"]
    title: str
    videos: list[RowCard]


def rows_for(viewer: Viewer, *, limit: int) -> list[Row]:
    """Continue watching, the household's mixed feed, then each interest. None is empty."""
    places = unfinished(viewer)
    resumable = set(
        worth_repeating(Who.of(viewer)).filter(pk__in=places).values_list("pk", flat=True)
    )
    resume = [Pick(video, None, Source.UNFINISHED) for video in places if video in resumable]
    mixed, _scroll = feed(viewer, Scroll(), limit)
    served = in_service()
    interests = interest_rows(Visit.of(viewer, Scroll()), served, trends(), limit)
    for interest in interests:
        impressions.record(viewer.pk, interest.picks, position=0, run=served.run)

    def videos(picks: list[Pick]) -> list[RowCard]:
        cards = feed_cards(viewer, picks[:limit])
        return [{**card, "resume_at": places.get(key, 0)} for key, card in cards.items()]

    rows: list[Row] = [
        {"kind": "continue", "title": _("Continue watching"), "videos": videos(resume)},
        {"kind": "household", "title": _("For this household"), "videos": videos(mixed)},
    ]
    for interest in interests:
        sources = list(cards_by_key(listed(), interest.sources[:NAMING_VIDEOS]).values())
        title = _name(sources, taken=[row["title"] for row in rows])
        rows.append({"kind": "interest", "title": title, "videos": videos(interest.picks)})
    return [row for row in rows if row["videos"]]


def _name(sources: Sequence[Card], taken: Sequence[str]) -> str:
    """After a tag that most of an interest's videos share, or else after its most typical one."""
    for tag, count in Counter(tag for card in sources for tag in card["tags"]).most_common():
        title = _("More %(tag)s") % {"tag": tag}
        if 2 * count > len(sources) and title not in taken:
            return title
    return _("More like “%(title)s”") % sources[0] if sources else _("More for this TV")
