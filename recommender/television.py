"""The rows of the TV page."""

from collections import Counter
from typing import Literal, TypedDict

from django.utils.translation import gettext as _

from accounts.models import Viewer
from engagement.selectors import unfinished
from recommender import impressions
from recommender.eligibility import Who, worth_repeating
from recommender.feed.interests import InterestRow, interest_rows
from recommender.feed.picks import Pick, Source
from recommender.feed.pipeline import feed
from recommender.feed.scroll import Scroll
from recommender.feed.visit import Visit
from recommender.selectors import FeedCard, feed_cards
from recommender.serving import in_service
from recommender.trending import trends
from videos.visibility import listed

FEWEST_WITH_A_TAG = 3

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
    interests = _named(interest_rows(Visit.of(viewer, Scroll()), served, trends()), limit)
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


def _named(interests: list[InterestRow], limit: int) -> dict[str, list[Pick]]:
    """Each row by its title: a tag that most of its history shares, or else a typical video.

    A row named after a tag holds only videos with that tag. Interests with the very same tags
    look alike to the household, so they are one row.
    """
    keys = [key for row in interests for key in (*row.sources, *(p.video for p in row.picks))]
    about = listed().filter(pk__in=keys).values_list("pk", "revision__title", "revision__tags")
    titles, tags = ({row[0]: row[column] for row in about} for column in (1, 2))

    merged: dict[frozenset[str] | int, tuple[list[str], list[int], list[Pick]]] = {}
    for number, row in enumerate(interests):
        sources = [key for key in row.sources if key in titles]
        counts = Counter(tag for key in sources for tag in tags[key]).most_common()
        shared = [tag for tag, count in counts if 2 * count > len(sources)]
        merged.setdefault(frozenset(shared) or number, (shared, sources, []))[2].extend(row.picks)

    rows: dict[str, list[Pick]] = {}
    for shared, sources, picks in merged.values():
        for tag in shared:
            title = _("More %(tag)s") % {"tag": tag}
            tagged = [pick for pick in picks if tag in tags.get(pick.video, ())]
            if title not in rows and len(tagged) >= FEWEST_WITH_A_TAG:
                rows[title] = tagged[:limit]
                break
        else:
            like = _("More like “%(title)s”") % {"title": titles[sources[0]]} if sources else None
            rows.setdefault(like or _("More for this TV"), picks[:limit])
    return rows
