"""Loads a log of events, all of it or none."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from django.db import transaction

from accounts.models import Viewer
from accounts.services import create_imported_viewers
from accounts.viewers import viewers_named
from clipwell import clock
from clipwell.progress import Report, silent
from engagement import bulk, services
from engagement.models import Reaction, Vote
from operations.imports.log import Log
from operations.imports.readers import Action, Event, VideoDetails
from operations.imports.stand_ins import create_stand_ins, describe_stand_ins, videos_named
from recommender import similarity, trending
from recommender.core.arrays import Ints, Records


class UnknownName(Exception):
    def __init__(self, line: int, what: str, name: str) -> None:
        self.line, self.what, self.name = line, what, name


@dataclass
class Outcome:
    events: int = 0
    new_viewers: int = 0
    new_videos: int = 0
    described_videos: int = 0
    new_plays: int = 0
    changed_reactions: int = 0


def import_events(
    events: Iterable[Event],
    *,
    details: Mapping[str, VideoDetails] | None = None,
    create_missing: bool = False,
    kind: Viewer.Kind = Viewer.Kind.ACCOUNT,
    live: bool = False,
    report: Report = silent,
) -> Outcome:
    """With `live`, each event is stored by itself, as the API would, once all are checked."""
    with Log() as log:
        log.read(events, report)
        outcome, started = Outcome(events=log.size), clock.now()
        with transaction.atomic():
            report("Finding users and videos")
            viewers = _viewers(log, kind, create_missing, outcome)
            videos = _videos(log, details or {}, create_missing, outcome)
            if not live:
                _store_in_bulk(log, viewers, videos, outcome, report)
        if live:
            _store_one_by_one(log, viewers, videos, outcome, report)
    changed = Reaction.objects.filter(stored_at__gte=started)
    outcome.changed_reactions = changed.count()
    if outcome.changed_reactions and not live:
        # A long transaction's reactions are stamped well before anyone can read them.
        similarity.fold()
    trending.compute()
    return outcome


def _viewers(log: Log, kind: Viewer.Kind, create: bool, outcome: Outcome) -> list[Viewer]:
    found = viewers_named(list(log.users), kind)
    missing = [name for name in log.users if name not in found]
    if missing and not create:
        line = log.earliest("line", "user")[log.users[missing[0]]]
        raise UnknownName(int(line), "user" if kind == Viewer.Kind.ACCOUNT else kind, missing[0])
    create_imported_viewers(missing, kind)
    found |= viewers_named(missing, kind)
    outcome.new_viewers = len(missing)
    return [found[name] for name in log.users]


def _videos(log: Log, details: Mapping[str, VideoDetails], create: bool, outcome: Outcome) -> Ints:
    names = list(dict.fromkeys([*log.videos, *details]))
    found = videos_named(names)
    outcome.described_videos = describe_stand_ins(found, details)
    if create:
        first_events = dict(zip(log.videos, log.earliest("at", "video").tolist(), strict=True))
        # A video without events is taken to be as old as the log, not to be a fresh upload.
        oldest = min(first_events.values(), default=clock.now())
        missing = {name: first_events.get(name, oldest) for name in names if name not in found}
        create_stand_ins(missing, details)
        found |= videos_named(list(missing))
        outcome.new_videos = len(missing)
    for name, place in log.videos.items():
        if name not in found:
            raise UnknownName(int(log.earliest("line", "video")[place]), "video", name)
    return np.array([found[name] for name in log.videos], np.int32)


def _store_in_bulk(
    log: Log, viewers: list[Viewer], videos: Ints, outcome: Outcome, report: Report
) -> None:
    viewer_ids = np.array([viewer.pk for viewer in viewers], np.int32)

    def cells(events: Records) -> tuple[list[int], ...]:
        columns = viewer_ids[events["user"]], videos[events["video"]], events["at"]
        return tuple(column.tolist() for column in columns)

    def seconds(column: Records) -> list[float | None]:
        return [_known(value) for value in column.tolist()]

    bulk.lock(videos.tolist())
    done = 0
    for batch in log.batches():
        report("Storing events", done, log.size)
        done += len(batch)
        # Rows in the order of an index are written far faster. Ties keep the file's order.
        batch = batch[np.argsort(videos[batch["video"]], kind="stable")]
        plays = batch[batch["action"] == Action.PLAY]
        watch_times = seconds(plays["watched"]), seconds(plays["duration"])
        outcome.new_plays += bulk.add_plays(zip(*cells(plays), *watch_times, strict=True))
        votes = batch[np.isin(batch["action"], [Action.LIKE, Action.DISLIKE])]
        values = np.where(votes["action"] == Action.LIKE, Vote.LIKE.value, Vote.DISLIKE.value)
        bulk.add_reactions("vote", zip(*cells(votes), values.tolist(), strict=True))
        favorites = batch[batch["action"] == Action.FAVORITE]
        bulk.add_reactions("favorite", zip(*cells(favorites), [1] * len(favorites), strict=True))
    report("Counting")
    bulk.recount(videos.tolist())


def _store_one_by_one(
    log: Log, viewers: list[Viewer], videos: Ints, outcome: Outcome, report: Report
) -> None:
    events = (event for batch in log.batches() for event in batch.tolist())
    for done, (_line, user, video, action, at, watched, duration) in enumerate(events):
        report("Sending events", done, log.size)
        viewer, video_id = viewers[user], int(videos[video])
        if action == Action.PLAY:
            play = services.record_play(
                viewer=viewer,
                video_id=video_id,
                at=at,
                watched=_known(watched),
                duration=_known(duration),
            )
            outcome.new_plays += play is not None
        elif action == Action.FAVORITE:
            services.set_favorite(viewer=viewer, video_id=video_id, favorite=True, at=at)
        else:
            vote = Vote.LIKE if action == Action.LIKE else Vote.DISLIKE
            services.set_vote(viewer=viewer, video_id=video_id, vote=vote, at=at)


def _known(seconds: float) -> float | None:
    return None if math.isnan(seconds) else seconds
