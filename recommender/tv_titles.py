"""Names the TV's interest rows so that each title is true."""

from collections import Counter
from dataclasses import dataclass

from django.utils.translation import gettext as _

from recommender.feed.interests import InterestRow
from recommender.feed.picks import Pick
from videos.visibility import listed

FEWEST_WITH_A_TAG = 3


@dataclass
class Theme:
    tags: list[str]  # that most of its history has, commonest first
    typical_title: str | None
    picks: list[Pick]


def titled(interests: list[InterestRow]) -> dict[str, list[Pick]]:
    """A row named after a tag holds only videos with it. Others are named after a video."""
    keys = [key for row in interests for key in (*row.sources, *(p.video for p in row.picks))]
    about = listed().filter(pk__in=keys).values_list("pk", "revision__title", "revision__tags")
    titles = {key: title for key, title, _tags in about}
    tags = {key: tags for key, _title, tags in about}

    rows: dict[str, list[Pick]] = {}
    for theme in _themes(interests, titles, tags):
        for tag in theme.tags:
            title = _("More %(tag)s") % {"tag": tag}
            tagged = [pick for pick in theme.picks if tag in tags.get(pick.video, ())]
            if title not in rows and len(tagged) >= FEWEST_WITH_A_TAG:
                rows[title] = tagged
                break
        else:
            like = theme.typical_title and _("More like “%(title)s”") % {
                "title": theme.typical_title
            }
            rows.setdefault(like or _("More for this TV"), theme.picks)
    return rows


def _themes(
    interests: list[InterestRow], titles: dict[int, str], tags: dict[int, list[str]]
) -> list[Theme]:
    """Interests with the very same tags look alike to the household, so they are one theme."""
    themes: list[Theme] = []
    for row in interests:
        sources = [key for key in row.sources if key in titles]
        counts = Counter(tag for key in sources for tag in tags[key])
        shared = [tag for tag, count in counts.most_common() if 2 * count > len(sources)]
        twin = next((theme for theme in themes if shared and {*theme.tags} == {*shared}), None)
        if twin:
            twin.picks += row.picks
        else:
            themes.append(Theme(shared, titles[sources[0]] if sources else None, [*row.picks]))
    return themes
