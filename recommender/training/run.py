"""One training run: what `manage.py retrain` and the schedule both call."""

from collections.abc import Collection, Iterator
from datetime import timedelta

import numpy as np
from django.utils import timezone

from accounts.models import Viewer
from clipwell import clock
from clipwell.progress import Report, silent
from recommender import artifacts, feedback, lists, similarity, store
from recommender.core.arrays import Ints, Records, compact
from recommender.core.lfm import LatentFactors
from recommender.models import TrainingRun
from recommender.training.factors import train_factors
from recommender.training.journal import Journal
from recommender.training.lock import training_lock
from videos.visibility import listed

Status = TrainingRun.Status

PARTS = ("lfm", "itemcf")
RUNS_KEPT_FOR = timedelta(days=90)


def retrain(
    *, only: Collection[str] = PARTS, scheduled: bool = False, report: Report = silent
) -> TrainingRun:
    """Train, check and publish. A run that fails is recorded, and its error raised again.

    A scheduled run gives way to one in progress, with `AlreadyTraining`; any other waits for it.
    """
    with training_lock(wait=not scheduled, on_wait=lambda: report("Waiting for another run")):
        _tidy_past_runs()
        run = TrainingRun.objects.create(scheduled=scheduled)
        try:
            run.status, run.message = _train(only, Journal(run, report))
        except BaseException as error:
            run.status, run.message = Status.FAILED, str(error) or type(error).__name__
            raise
        finally:
            run.finished_at = timezone.now()
            run.save()
    return run


def _train(only: Collection[str], journal: Journal) -> tuple[Status, str]:
    as_of = clock.now()
    with journal.phase("load"):
        ratings = feedback.all_ratings(journal.report)
        viewers, videos = (len(compact(ratings[side])[0]) for side in ("viewer", "video"))
    journal.summary |= {"ratings": len(ratings), "viewers": viewers, "videos": videos}
    if min(viewers, videos) < 2:
        return Status.SKIPPED, (
            "There is nothing to learn yet: that takes feedback from two viewers on two videos."
            " Until then the feed shows trending and new videos."
        )

    model = train_factors(ratings, journal) if "lfm" in only else None
    if "itemcf" in only:
        with journal.phase("itemcf"):
            similarity.store_fans(ratings, as_of=as_of, run=journal.run)
    if model:
        with journal.phase("publish"):
            _publish(model, ratings, as_of, journal)
    return Status.PUBLISHED, "The new model is in service."


def _publish(model: LatentFactors, ratings: Records, as_of: int, journal: Journal) -> None:
    model = model.only(np.fromiter(listed().values_list("pk", flat=True), np.int32))
    lists.write_factors(model, as_of=as_of, run=journal.run).save()
    lists.factors.forget()
    # Most visitors never come back. Those who do have their list built on request.
    visitors = Viewer.objects.filter(kind=Viewer.Kind.VISITOR).values_list("pk", flat=True)
    viewers = np.setdiff1d(model.viewers, np.fromiter(visitors, np.int32))

    def with_progress() -> Iterator[tuple[int, Ints]]:
        for done, entry in enumerate(model.recommend_all(viewers, ratings, store.LIST_LENGTH)):
            if done % 1000 == 0:
                journal.report("Writing lists", done, len(viewers))
            yield entry

    journal.summary["lists"] = store.publish(with_progress(), as_of=as_of)
    artifacts.prune(lists.KIND)


def _tidy_past_runs() -> None:
    # Whoever holds the lock knows that no other run is alive.
    TrainingRun.objects.filter(status=Status.RUNNING).update(
        status=Status.FAILED, message="The process was stopped before it finished."
    )
    old = TrainingRun.objects.filter(started_at__lt=timezone.now() - RUNS_KEPT_FOR)
    old.filter(artifacts=None).delete()
