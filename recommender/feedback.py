"""Reads feedback from SQL into the arrays that the algorithms take."""

from typing import Any

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet

from clipwell.prepared import prepared
from clipwell.progress import Report, silent
from engagement.models import Play, Reaction, Vote
from recommender.core.arrays import Records
from recommender.core.evidence import HISTORY
from recommender.core.ratings import PLAY, REACTION, is_positive, rate

ROWS_PER_READ = 200_000


def all_ratings(report: Report = silent) -> Records:
    return rate(
        _read_all(Play.objects.all(), PLAY, report),
        _read_all(Reaction.objects.all(), REACTION, report),
    )


def ratings_of(viewer_id: int) -> Records:
    """One viewer's whole history."""
    return rate(
        records(Play.objects.filter(viewer=viewer_id), PLAY),
        records(Reaction.objects.filter(viewer=viewer_id), REACTION),
    )


def latest_of(viewer_id: int) -> tuple[Records, Records]:
    """The viewer's latest plays and reactions: a bounded read, however long the history."""
    plays = np.array(_latest_plays(viewer_id), PLAY)
    # Reactions from before those plays matter only if the plays were replays of a few videos.
    enough = len(plays) == HISTORY and len(set(plays["video"].tolist())) > HISTORY / 2
    since = int(plays["at"][-1]) if enough else 0
    return plays, np.array(_latest_reactions(viewer_id, since), REACTION)


@prepared
def _latest_plays(viewer_id: int) -> QuerySet[Any, Any]:
    return _columns(Play.objects.filter(viewer=viewer_id).order_by("-at"), PLAY)[:HISTORY]


@prepared
def _latest_reactions(viewer_id: int, since: int) -> QuerySet[Any, Any]:
    reactions = Reaction.objects.filter(viewer=viewer_id, at__gte=since)
    return _columns(reactions.order_by("-at"), REACTION)[:HISTORY]


def latest_ratings(count: int) -> Records:
    """The ratings behind the whole site's latest events."""
    plays = records(Play.objects.order_by("-at")[:count], PLAY)
    reactions = Reaction.objects.order_by("-at")
    if len(plays) == count:
        reactions = reactions.filter(at__gte=plays["at"][-1])
    return rate(plays, records(reactions[:count], REACTION))


def reactions_stored_since(moment: int) -> tuple[Records, Records]:
    """Those reactions, and the ratings among them that are positive feedback now."""
    changed = Reaction.objects.filter(stored_at__gt=moment)
    reactions = records(changed, REACTION)
    return reactions, _positive(reactions, changed)


def positive_ratings() -> Records:
    """All positive feedback, found without reading every play."""
    everything = Reaction.objects.all()
    return _positive(_read_all(everything, REACTION, silent), everything)


def _positive(reactions: Records, rows: QuerySet[Reaction]) -> Records:
    plays = np.empty(0, PLAY)
    # Only for a disliked favorite does a play tip the score over the line.
    if np.any(reactions["favorite"] & (reactions["vote"] == Vote.DISLIKE)):
        torn = rows.filter(favorite=True, vote=Vote.DISLIKE)
        same_cell = torn.filter(viewer=OuterRef("viewer"), video=OuterRef("video"))
        viewings = Play.objects.filter(Exists(same_cell), viewer__in=torn.values("viewer"))
        plays = records(viewings, PLAY)
    ratings = rate(plays, reactions)
    return ratings[is_positive(ratings)]


def records(rows: QuerySet[Any], dtype: np.dtype[Any]) -> Records:
    """The columns that `dtype` names. NULL becomes NaN."""
    return np.array(list(_columns(rows, dtype)), dtype)


def _columns(rows: QuerySet[Any], dtype: np.dtype[Any]) -> QuerySet[Any, Any]:
    return rows.values_list(*dtype.names or ())


def _read_all(rows: QuerySet[Any], dtype: np.dtype[Any], report: Report) -> Records:
    # By ranges of keys, because the MySQL driver holds a whole result in memory.
    parts, count = [np.empty(0, dtype)], 0
    keys = rows.order_by("pk").values_list("pk", flat=True)
    start = keys.first()
    while start is not None:
        parts.append(records(rows.filter(pk__gte=start, pk__lt=start + ROWS_PER_READ), dtype))
        count += len(parts[-1])
        report(f"Reading {rows.model._meta.verbose_name_plural}", count)
        start = keys.filter(pk__gte=start + ROWS_PER_READ).first()
    return np.concatenate(parts)
