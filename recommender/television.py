"""The rows of the TV page."""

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
from recommender.tv_titles import titled

Kind = Literal["continue", "household", "interest"]


class RowCard(FeedCard):
    resume_at: float


class Row(TypedDict):
    kind: Kind
    title: str
    videos: list[RowCard]


def rows_for(viewer: Viewer, *, limit: int) -> list[Row]:
    """Continue watching, the household's mixed feed, then each interest. None is empty."""
    places = unfinished(viewer)
    allowed = worth_repeating(Who.of(viewer)).filter(pk__in=places).values_list("pk", flat=True)
    resume = [Pick(video, None, Source.UNFINISHED) for video in places if video in allowed]
    mixed, _scroll = feed(viewer, Scroll(), limit)
    served = in_service()
    recalled = titled(interest_rows(Visit.of(viewer, Scroll()), served, trends()))
    interests = {title: picks[:limit] for title, picks in recalled.items()}
    for picks in interests.values():
        impressions.record(viewer.pk, picks, position=0, run=served.run)

    rows: list[tuple[Kind, str, list[Pick]]] = [
        ("continue", _("Continue watching"), resume[:limit]),
        ("household", _("For this household"), mixed),
    ]
    rows += [("interest", title, picks) for title, picks in interests.items()]

    def videos(picks: list[Pick]) -> list[RowCard]:
        cards = feed_cards(viewer, picks)
        return [{**card, "resume_at": places.get(key, 0)} for key, card in cards.items()]

    return [
        {"kind": k, "title": title, "videos": videos(picks)} for k, title, picks in rows if picks
    ]
