import csv
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts.models import Viewer
from accounts.viewers import viewers_named
from clipwell import progress
from clipwell.api.paging import LARGEST_PAGE
from clipwell.database import batches
from operations.imports.readers import BadFile, clean_name, read_names
from operations.spreadsheets import as_text
from recommender import feedback
from recommender.backends import BACKENDS
from recommender.eligibility import Who, first_passing, sift_offerable
from recommender.feed.pipeline import feed
from recommender.feed.scroll import Scroll
from recommender.lists import cached_list
from videos.models import Video

Recommend = Callable[[Viewer | None, int], list[int]]


class Command(BaseCommand):
    help = "Print recommendations as CSV (user,rank,video), under imported names. Records nothing."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        who = parser.add_mutually_exclusive_group(required=True)
        who.add_argument("--user", metavar="NAME")
        who.add_argument("--users", metavar="FILE", type=Path, help="one name a line")
        parser.add_argument("--top", metavar="N", type=int, default=10)
        parser.add_argument(
            "--source",
            choices=["feed", "cached", *BACKENDS],
            default="feed",
            help="what the API would serve now (default), the list in Redis, or one back end",
        )
        parser.add_argument("--terminals", action="store_true", help="the names are terminals'")

    def handle(self, *args: Any, top: int, **options: Any) -> None:
        if top < 1:
            raise CommandError("--top must be 1 or more.")
        try:
            names = read_names(options["users"]) if options["users"] else None
        except BadFile as error:
            raise CommandError(error) from None
        names = [clean_name(options["user"])] if names is None else names
        kind = Viewer.Kind.TERMINAL if options["terminals"] else Viewer.Kind.ACCOUNT
        viewers = viewers_named(names, kind)
        if unknown := [name for name in names if name not in viewers]:
            self.stderr.write(
                f"{len(unknown):,} of the names, such as {unknown[0]!r}, belong to no {kind}."
                " They get what a newcomer would."
            )

        recommend = _source(options["source"])
        rows = csv.writer(self.stdout, lineterminator="\n")
        rows.writerow(["user", "rank", "video"])
        video_names: dict[int, str] = {}
        with progress.shown() as report:
            for done, name in enumerate(names):
                if len(names) > 100:
                    report("Recommending", done, len(names))
                videos = recommend(viewers.get(name), top)
                video_names |= _names([video for video in videos if video not in video_names])
                found = [video_names[video] for video in videos if video in video_names]
                rows.writerows(
                    (as_text(name), rank, as_text(video)) for rank, video in enumerate(found, 1)
                )


def _source(name: str) -> Recommend:
    if name == "feed":
        return _from_feed
    if name == "cached":
        return lambda viewer, top: cached_list(viewer.pk)[0][:top].tolist() if viewer else []
    backend = BACKENDS[name]()
    if backend is None:
        raise CommandError(f"There is no {name} model yet. Run 'retrain' first.")

    def from_backend(viewer: Viewer | None, top: int) -> list[int]:
        ranked = backend.recommend(feedback.ratings_of(viewer.pk if viewer else 0), top + 600)
        return first_passing(sift_offerable, Who.of(viewer), ranked.tolist(), top)

    return from_backend


def _from_feed(viewer: Viewer | None, top: int) -> list[int]:
    videos: list[int] = []
    scroll = Scroll()
    while len(videos) < top:
        picks, scroll = feed(viewer, scroll, min(top - len(videos), LARGEST_PAGE), record=False)
        if not picks:
            break
        videos += [pick.video for pick in picks]
    return videos


def _names(keys: list[int]) -> dict[int, str]:
    return {
        key: imported_name or public_id
        for batch in batches(keys)
        for key, imported_name, public_id in Video.objects.filter(pk__in=batch).values_list(
            "pk", "imported_name", "public_id"
        )
    }
