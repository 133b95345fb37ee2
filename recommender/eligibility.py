"""Which videos may be recommended to a viewer."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.models import Viewer
from clipwell.prepared import prepared
from engagement.models import HiddenCreator, Play, Reaction, Vote
from videos.models import Video
from videos.visibility import listed

LARGEST_BATCH = 1000


class Who(NamedTuple):
    """A viewer's key and their account's, each 0 where there is none."""

    viewer: int = 0
    user: int = 0

    @classmethod
    def of(cls, viewer: Viewer | None) -> "Who":
        return cls(viewer.pk, viewer.user_id or 0) if viewer else cls()


def offerable(who: Who) -> QuerySet[Video]:
    """Listed videos, less the viewer's own and those of creators that they have hidden."""
    hidden = HiddenCreator.objects.filter(viewer=who.viewer, creator=OuterRef("owner"))
    return listed().exclude(owner=who.user).filter(~Exists(hidden))


def unseen(who: Who) -> QuerySet[Video]:
    """Those of them that the viewer has no history with."""
    plays = Play.objects.filter(viewer=who.viewer, video=OuterRef("pk"))
    standing = ~Q(vote=Vote.NONE) | Q(favorite=True) | Q(dismissed=True)
    return offerable(who).filter(~Exists(plays), ~_reacted(who, standing))


def worth_repeating(who: Who) -> QuerySet[Video]:
    return offerable(who).filter(~_reacted(who, Q(vote=Vote.DISLIKE) | Q(dismissed=True)))


def _reacted(who: Who, how: Q) -> Exists:
    return Exists(Reaction.objects.filter(how, viewer=who.viewer, video=OuterRef("pk")))


Sieve = Callable[[Who, Iterable[int], int], Iterator[tuple[int, int | None]]]


def _sieve(rule: Callable[[Who], QuerySet[Video]]) -> Sieve:
    @prepared
    def among(viewer: int, user: int, keys: list[int]) -> QuerySet[Any, Any]:
        return rule(Who(viewer, user)).filter(pk__in=keys).values_list("pk", "owner")

    def sift(who: Who, ranked: Iterable[int], wanted: int) -> Iterator[tuple[int, int | None]]:
        ranked, size = iter(ranked), wanted + 7
        while batch := list(islice(ranked, min(size, LARGEST_BATCH))):
            creators: dict[int, int | None] = dict(among(*who, batch))
            yield from ((key, creators[key]) for key in batch if key in creators)
            size *= 4

    return sift


# Each yields the ranked videos that pass its rule, with their creators. It asks the database
# about little more than `wanted` at first, and looks deeper only for as long as it is read.
sift_offerable = _sieve(offerable)
sift_unseen = _sieve(unseen)


def first_passing(sift: Sieve, who: Who, ranked: Iterable[int], count: int) -> list[int]:
    return [video for video, _creator in islice(sift(who, ranked, count), count)]
