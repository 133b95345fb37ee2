"""Puts a model into service, or takes the latest one out again."""

from collections.abc import Iterator, Sequence

import numpy as np
from django.db import transaction

from accounts.models import Viewer
from clipwell.progress import Report, silent
from recommender import artifacts, feedback, serving, store
from recommender.core.arrays import Ints, Records
from recommender.core.evidence import HISTORY
from recommender.core.holdout import by_viewer
from recommender.core.lfm import LatentFactors
from recommender.core.ratings import in_time_order
from recommender.models import Artifact, TrainingRun
from recommender.training.lock import training_lock


class NothingToRollBack(Exception):
    pass


def put_in_service(parts: Sequence[serving.Part], *, as_of: int, run: TrainingRun) -> None:
    """All of the parts or none, so that no process pairs a new one with an old one."""
    written: list[Artifact] = []
    try:
        written.extend(serving.write(part, as_of=as_of, run=run) for part in parts)
        with transaction.atomic():
            for artifact in written:
                artifact.save()
    except BaseException:
        for artifact in written:
            artifacts.delete_files(artifact)
        raise
    serving.in_service.forget()
    for artifact in written:
        artifacts.prune(artifact.kind)


def write_lists(model: LatentFactors, ratings: Records, *, as_of: int, report: Report) -> int:
    # Most visitors never come back. Those who do have their list built on request.
    visitors = Viewer.objects.filter(kind=Viewer.Kind.VISITOR).values_list("pk", flat=True)
    viewers = np.setdiff1d(model.viewers, np.fromiter(visitors, np.int32))

    def with_progress() -> Iterator[tuple[int, Ints]]:
        for done, entry in enumerate(model.recommend_all(viewers, ratings, store.LIST_LENGTH)):
            if done % 1000 == 0:
                report("Writing lists", done, len(viewers))
            yield entry

    # Without this, a heavy viewer's candidates would mostly be videos that SQL then turns away.
    heavy = np.flatnonzero(np.bincount(ratings["viewer"]) > HISTORY)
    histories = (in_time_order(history) for history in by_viewer(ratings, heavy))
    store.publish_older((int(h["viewer"][0]), h["video"][: -HISTORY // 2]) for h in histories)
    return store.publish(with_progress(), as_of=as_of)


def roll_back(report: Report = silent) -> tuple[int | None, int | None]:
    """Retire what the latest run published. Returns that run, and the one now in service."""
    with training_lock(wait=True, on_wait=lambda: report("Waiting for a training run")):
        serving.in_service.forget()
        before = serving.in_service()
        parts = Artifact.objects.filter(kind__in=serving.KINDS.values(), retired=False)
        if not parts.exclude(run=before.run).exists():
            raise NothingToRollBack
        parts.filter(run=before.run).update(retired=True)
        serving.in_service.forget()
        now = serving.in_service()
        if now.factors_as_of != before.factors_as_of:
            factors, ratings = now.models.factors, feedback.all_ratings(report)
            write_lists(factors, ratings, as_of=now.factors_as_of, report=report)
            # Those who came since get a list from the older model when they next ask.
            store.forget(np.setdiff1d(ratings["viewer"], factors.viewers).tolist(), only_lists=True)
    return before.run, now.run
