"""Chooses the latent factor model's settings, judges it on a hold-out, and fits it."""

import itertools
from dataclasses import asdict

from django.conf import settings

from recommender.core.arrays import Records
from recommender.core.descent import Fit, Problem
from recommender.core.holdout import DEPTH, Holdout
from recommender.core.lfm import LatentFactors, Loss
from recommender.core.popular import Popular
from recommender.core.tuning import choose_loss
from recommender.models import TrainingRun
from recommender.training.journal import Journal

RETUNE_AT = 1.5  # when the number of ratings or viewers has grown or shrunk by this factor
LOSS_POINTS_KEPT = 100


def train_factors(ratings: Records, journal: Journal) -> LatentFactors:
    loss, start = Loss(settings.LFM_LOSS), None
    with journal.phase("hold-out"):
        holdout = Holdout.split(ratings)
    if holdout:
        problem = Problem(holdout.train)
        if loss.name == "ranking":
            loss = _remembered_loss(journal) or _tuned_loss(problem, holdout, journal)
        with journal.phase("hold-out"):
            start = _fit(problem, loss, journal, "Fitting without the hold-out").model
            popular = Popular.fit(holdout.train)
            journal.summary["holdout"] = {
                "metric": f"NDCG@{DEPTH}",
                "viewers": len(holdout.judges),
                "lfm": _score(start, holdout),
                "popular": holdout.ndcg(popular.recommend(h, DEPTH) for h in holdout.histories()),
            }
    with journal.phase("fit"):
        fit = _fit(Problem(ratings), loss, journal, "Fitting", start)
    stride = -(-len(fit.losses) // LOSS_POINTS_KEPT)
    journal.summary["lfm"] = {
        "settings": asdict(loss),
        "sweeps": len(fit.losses),
        "losses": fit.losses[::-stride][::-1],
    }
    return fit.model


def _remembered_loss(journal: Journal) -> Loss | None:
    runs = TrainingRun.objects.filter(summary__has_key="tuned").order_by("-pk")
    last = runs.values_list("summary", flat=True).first()
    if last is None:
        return None
    growth = [journal.summary[size] / last[size] for size in ("ratings", "viewers")]
    return Loss(**last["tuned"]) if all(1 / RETUNE_AT < g < RETUNE_AT for g in growth) else None


def _tuned_loss(problem: Problem, holdout: Holdout, journal: Journal) -> Loss:
    trials = itertools.count(1)

    def judge(loss: Loss) -> float:
        journal.report("Choosing settings, trial", next(trials))
        return _score(problem.fit(loss).model, holdout)

    with journal.phase("tune"):
        loss = choose_loss(judge)
    journal.summary["tuned"] = asdict(loss)
    return loss


def _score(model: LatentFactors, holdout: Holdout) -> float:
    lists = model.recommend_all(holdout.judges, holdout.train, DEPTH)
    return holdout.ndcg(videos for _, videos in lists)


def _fit(
    problem: Problem, loss: Loss, journal: Journal, step: str, start: LatentFactors | None = None
) -> Fit:
    sweeps = itertools.count(1)
    return problem.fit(
        loss, start=start, on_sweep=lambda _: journal.report(f"{step}, sweep", next(sweeps))
    )
