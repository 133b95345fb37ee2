"""One page of the feed, from the first read to the record of what was shown."""

from itertools import chain

from accounts.models import Viewer
from clipwell import clock
from recommender import impressions
from recommender.core.ranking import rank
from recommender.feed import interests, sources
from recommender.feed.layout import last_if_in, lay_out
from recommender.feed.picks import Pick, Source
from recommender.feed.scroll import Scroll
from recommender.feed.trials import trials
from recommender.feed.visit import Visit
from recommender.serving import in_service
from recommender.trending import trends


def feed(
    viewer: Viewer | None, scroll: Scroll, limit: int, *, record: bool = True
) -> tuple[list[Pick], Scroll]:
    """The page, and the scroll to ask for the next one with."""
    started = clock.now()
    served, trending = in_service(), trends()
    visit = Visit.of(viewer, scroll)

    # Gather a few hundred candidates and score them: arrays only.
    recall = interests.recall(visit, served)
    request = visit.request(recall.videos) if recall else visit.request()
    ranked = rank(request, served.models, served.ranker, trending)
    if recall:  # a shared screen's tastes take turns through the day
        ranked = ranked.lifted(recall.lifts_of(ranked.videos))

    # Filter in SQL, which knows what is listed and seen this instant, and only as far as needed.
    best = chain(
        sources.ranked_picks(visit, ranked, limit), sources.reserves(visit, trending, limit)
    )

    # Select.
    picks = lay_out(
        lead=sources.spliced(visit),
        best=last_if_in(sources.shunned(visit, served.models.neighbours), best),
        reserved={
            Source.RELATED: sources.related(visit, served.models.neighbours),
            Source.FOLLOWING: sources.following(visit),
            Source.TRIAL: trials(visit),
        },
        last_resort=sources.again(visit, limit),
        scroll=scroll,
        limit=limit,
    )

    # Record.
    if record and picks:
        viewer_id = viewer.pk if viewer else None
        impressions.record(viewer_id, picks, position=len(scroll.served), run=served.run)
    return picks, scroll.after(picks, started)
