"""One training run: what `manage.py retrain` and the schedule both call."""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

import numpy as np
from django.conf import settings
from django.utils import timezone

from clipwell import clock
from clipwell.progress import Report, silent
from recommender import feedback, serving, similarity
from recommender.core.arrays import compact
from recommender.core.lfm import Loss
from recommender.models import TrainingRun
from recommender.training import gate
from recommender.training.fitting import Fitting
from recommender.training.households import train_capiptv
from recommender.training.journal import Journal
from recommender.training.lock import training_lock
from recommender.training.publishing import put_in_service, write_lists
from videos.visibility import listed

Status = TrainingRun.Status

PARTS = ("lfm", "itemcf", "capiptv", "ranker")
RETUNE_AT = 1.5  # when the number of ratings or viewers has grown or shrunk by this factor
RUNS_KEPT_FOR = timedelta(days=90)


def retrain(
    *,
    only: Collection[str] = PARTS,
    loss: str | None = None,
    scheduled: bool = False,
    report: Report = silent,
) -> TrainingRun:
    """Train, check and publish. A run that fails is recorded, and its error raised again.

    A model with a `loss` that the operator chose is published whatever it scores.
    A scheduled run gives way to one in progress, with `AlreadyTraining`; any other waits for it.
    """
    if loss is None and settings.LFM_LOSS != "ranking":
        loss = settings.LFM_LOSS
    with training_lock(wait=not scheduled, on_wait=lambda: report("Waiting for another run")):
        _tidy_past_runs()
        run = TrainingRun.objects.create(scheduled=scheduled)
        try:
            run.status, run.message = _train(run, only, loss, Journal(run.summary, report))
        except BaseException as error:
            run.status, run.message = Status.FAILED, str(error) or type(error).__name__
            raise
        finally:
            run.finished_at = timezone.now()
            run.save()
    return run


def _train(
    run: TrainingRun, only: Collection[str], loss: str | None, journal: Journal
) -> tuple[Status, str]:
    as_of = clock.now()
    with journal.phase("load"):
        ratings = feedback.all_ratings(journal.report)
        viewers, videos = (len(compact(ratings[side])[0]) for side in ("viewer", "video"))
    newest = int(ratings["at"].max(initial=0))
    run.summary |= {"ratings": len(ratings), "viewers": viewers, "videos": videos, "newest": newest}
    run.save()
    if min(viewers, videos) < 2:
        return Status.SKIPPED, (
            "There is nothing to learn yet: that takes feedback from two viewers on two videos."
            " Until then the feed shows trending and new videos."
        )

    if "itemcf" in only:
        # Counts, not a model: they cannot be worse, so they are never withheld.
        with journal.phase("itemcf"):
            similarity.store_fans(ratings, as_of=as_of, run=run)

    fitting = Fitting(ratings, Loss("paper") if loss == "paper" else _remembered(run), journal)
    parts: list[serving.Part] = []
    factors = None
    if "lfm" in only:
        if (objection := gate.objection(fitting)) and loss is None:
            return Status.WITHHELD, objection
        factors = fitting.factors().only(np.fromiter(listed().values_list("pk", flat=True), "i4"))
        parts.append(factors)
    if "itemcf" in only:
        parts.append(fitting.neighbours())
    if "ranker" in only:
        parts.append(fitting.ranker())
    if "capiptv" in only and (capiptv := train_capiptv(ratings, journal)):
        parts.append(capiptv)
    if not parts:
        return Status.SKIPPED, "No CapIPTV model was published. It learns from terminals' history."

    with journal.phase("publish"):
        put_in_service(parts, as_of=as_of, run=run)
        if factors:
            run.summary["lists"] = write_lists(factors, ratings, as_of=as_of, report=journal.report)
    return Status.PUBLISHED, "The new model is in service."


def _remembered(run: TrainingRun) -> Loss | None:
    """The settings chosen last, unless the data has changed much or they have since done badly."""
    tuned = TrainingRun.objects.filter(summary__has_key="tuned").order_by("-pk").first()
    if (
        tuned is None
        or TrainingRun.objects.filter(pk__gt=tuned.pk, status=Status.WITHHELD).exists()
    ):
        return None
    then: dict[str, Any] = tuned.summary
    growth = [run.summary[size] / then[size] for size in ("ratings", "viewers")]
    return Loss(**then["tuned"]) if all(1 / RETUNE_AT < g < RETUNE_AT for g in growth) else None


def _tidy_past_runs() -> None:
    # Whoever holds the lock knows that no other run is alive.
    TrainingRun.objects.filter(status=Status.RUNNING).update(
        status=Status.FAILED, message="The process was stopped before it finished."
    )
    old = TrainingRun.objects.filter(started_at__lt=timezone.now() - RUNS_KEPT_FOR)
    old.filter(artifacts=None).delete()
