"""Stores many events at once, by the same rules as `services` but without its signal.

These are raw statements because the ORM builds rows several times slower than the databases
take them. Call them inside one transaction: `lock`, then the writes, then `recount`.
"""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

from django.db import connection
from django.db.models import Func, IntegerField, OuterRef, QuerySet, Subquery

from clipwell import clock
from clipwell.database import batches
from engagement.models import Play, Reaction, Vote
from videos.models import Video

PlayRow = tuple[int, int, int, float | None, float | None]  # viewer, video, at, watched, duration
ReactionRow = tuple[int, int, int, int]  # viewer, video, at, value


def lock(video_ids: Sequence[int]) -> None:
    for batch in batches(sorted(video_ids)):
        list(Video.objects.select_for_update().filter(pk__in=batch).values("pk"))


def add_plays(rows: Iterable[PlayRow]) -> int:
    """How many were new."""
    ignore = "IGNORE" if connection.vendor == "mysql" else "OR IGNORE"
    return _execute_many(
        f"INSERT {ignore} INTO {Play._meta.db_table} (viewer_id, video_id, at, watched, duration)"
        " VALUES (%s, %s, %s, %s, %s)",
        list(rows),
    )


def add_reactions(column: Literal["vote", "favorite"], rows: Iterable[ReactionRow]) -> None:
    """Set votes or favorites, except where the viewer has said something else since."""
    if connection.vendor == "mysql":
        on_conflict, new, greatest = "ON DUPLICATE KEY UPDATE", "VALUES({})".format, "GREATEST"
    else:
        on_conflict = "ON CONFLICT (video_id, viewer_id) DO UPDATE SET"
        new, greatest = "excluded.{}".format, "MAX"
    since = "voted_at" if column == "vote" else "favorited_at"
    others = "favorite, favorited_at" if column == "vote" else "vote, voted_at"
    changes = f"{new(since)} >= {since} AND {new(column)} <> {column}"
    stored_at = clock.now()
    # MySQL assigns from left to right, so each column is read before it is set.
    _execute_many(
        f"INSERT INTO {Reaction._meta.db_table}"
        f" (viewer_id, video_id, at, {since}, {column}, stored_at, {others})"
        f" VALUES (%s, %s, %s, %s, %s, %s, %s, %s) {on_conflict}"
        f" stored_at = CASE WHEN {changes} THEN {new('stored_at')} ELSE stored_at END,"
        f" {column} = CASE WHEN {changes} THEN {new(column)} ELSE {column} END,"
        f" {since} = {greatest}({since}, {new(since)}), at = {greatest}(at, {new('at')})",
        [(viewer, video, at, at, value, stored_at, 0, 0) for viewer, video, at, value in rows],
    )


def recount(video_ids: Sequence[int]) -> None:
    def count(rows: QuerySet[Any], **filters: Any) -> Subquery:
        # Count() would add a GROUP BY, for which MariaDB may scan a whole index for each video.
        total = Func(template="COUNT(*)", output_field=IntegerField())
        return Subquery(rows.filter(video=OuterRef("pk"), **filters).values_list(total))

    for batch in batches(video_ids):
        Video.objects.filter(pk__in=batch).update(
            plays=count(Play.objects.all()),
            likes=count(Reaction.objects.all(), vote=Vote.LIKE),
            dislikes=count(Reaction.objects.all(), vote=Vote.DISLIKE),
            favorites=count(Reaction.objects.all(), favorite=True),
        )


def _execute_many(sql: str, rows: Sequence[tuple[Any, ...]]) -> int:
    if not rows:
        return 0
    with connection.cursor() as cursor:
        cursor.executemany(sql, rows)
        return int(cursor.rowcount)
