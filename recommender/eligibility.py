"""Which videos may be recommended to a viewer."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.models import Viewer
from engagement.models import Play, Reaction, Vote
from videos.models import Video
from videos.visibility import listed


def offerable(viewer: Viewer | None) -> QuerySet[Video]:
    """Listed videos, less the viewer's own."""
    return listed().exclude(owner=viewer.user_id) if viewer and viewer.user_id else listed()


def unseen(viewer: Viewer | None) -> QuerySet[Video]:
    """Those of them that the viewer has no history with."""
    if viewer is None:
        return listed()
    theirs = Q(viewer=viewer.pk, video=OuterRef("pk"))
    standing = ~Q(vote=Vote.NONE) | Q(favorite=True)
    return offerable(viewer).filter(
        ~Exists(Play.objects.filter(theirs)), ~Exists(Reaction.objects.filter(theirs, standing))
    )


def first_among(videos: QuerySet[Video], ranked: Sequence[int], count: int) -> list[int]:
    """The first `count` of the `ranked` keys that are among `videos`, however deep they lie."""
    found: list[int] = []
    start, size = 0, min(2 * count + 20, 5000)
    while len(found) < count and start < len(ranked):
        batch = ranked[start : start + size]
        allowed = set(videos.filter(pk__in=batch).values_list("pk", flat=True))
        found += [key for key in batch if key in allowed]
        start, size = start + size, min(4 * size, 5000)
    return found[:count]
