"""Fits the model's parts to a rating matrix. It stores nothing, so `evaluate` uses it too."""

import itertools
from dataclasses import asdict
from functools import cached_property

from recommender.core.arrays import Floats, Records
from recommender.core.descent import Fit, Problem
from recommender.core.evidence import Models
from recommender.core.holdout import DEPTH, Holdout
from recommender.core.lfm import LatentFactors, Loss
from recommender.core.ordered import Neighbours
from recommender.core.popular import Popular
from recommender.core.ranker import Ranker
from recommender.core.ranker_training import train_ranker
from recommender.core.tuning import choose_loss
from recommender.training.journal import Journal

LOSS_POINTS_KEPT = 100


class Fitting:
    """A rehearsal without the hold-out chooses the settings, is judged, and teaches the ranker.

    The final factors then start from the rehearsal's.
    """

    def __init__(self, ratings: Records, loss: Loss | None, journal: Journal) -> None:
        """Without a `loss`, the ranking loss's settings are chosen on the hold-out."""
        self.ratings, self.journal = ratings, journal
        with journal.phase("hold-out"):
            self.holdout = Holdout.split(ratings)
        self._given_loss = loss
        self._neighbours: Neighbours | None = None  # the rehearsal's, which ablations share

    @cached_property
    def rehearsal(self) -> LatentFactors | None:
        if self.holdout is None:
            return None
        with self.journal.phase("hold-out"):
            problem = Problem(self.holdout.train)
        loss = self._given_loss or self._tune(problem, self.holdout)
        with self.journal.phase("hold-out"):
            return self._fit(problem, loss, "Fitting without the hold-out").model

    def judge(self) -> tuple[Floats, Floats] | None:
        """Each judge's score for the rehearsal, and for "most popular"."""
        if self.holdout is None or self.rehearsal is None:
            return None
        with self.journal.phase("hold-out"):
            scores = _scores(self.rehearsal, self.holdout)
            popular = Popular.fit(self.holdout.train)
            lists = (popular.recommend(history, DEPTH) for history in self.holdout.histories())
            baseline = self.holdout.scores(lists)
        self.journal.summary["holdout"] = {
            "metric": f"NDCG@{DEPTH}",
            "viewers": len(scores),
            "lfm": scores.mean(),
            "popular": baseline.mean(),
        }
        return scores, baseline

    def factors(self) -> LatentFactors:
        start = self.rehearsal
        loss = start.loss if start else self._given_loss or Loss()
        with self.journal.phase("fit"):
            fit = self._fit(Problem(self.ratings), loss, "Fitting", start)
        stride = -(-len(fit.losses) // LOSS_POINTS_KEPT)
        self.journal.summary["lfm"] = {
            "settings": asdict(loss),
            "sweeps": len(fit.losses),
            "losses": fit.losses[::-stride][::-1],
        }
        return fit.model

    def neighbours(self) -> Neighbours:
        self.journal.report("Finding neighbours")
        with self.journal.phase("neighbours"):
            return Neighbours.fit(self.ratings)

    def ranker(self, without: frozenset[str] = frozenset()) -> Ranker:
        ranker = Ranker.fixed()
        if self.holdout and self.rehearsal:
            self.journal.report("Training the ranker")
            with self.journal.phase("ranker"):
                self._neighbours = self._neighbours or Neighbours.fit(self.holdout.train)
                models = Models(self.rehearsal, self._neighbours)
                ranker = train_ranker(self.holdout, models, without)
        self.journal.summary["ranker"] = "learned" if ranker.is_learned else "fixed"
        return ranker

    def _tune(self, problem: Problem, holdout: Holdout) -> Loss:
        trials = itertools.count(1)

        def judge(loss: Loss) -> float:
            self.journal.report("Choosing settings, trial", next(trials))
            return float(_scores(problem.fit(loss).model, holdout).mean())

        with self.journal.phase("tune"):
            loss = choose_loss(judge)
        self.journal.summary["tuned"] = asdict(loss)
        return loss

    def _fit(
        self, problem: Problem, loss: Loss, step: str, start: LatentFactors | None = None
    ) -> Fit:
        sweeps = itertools.count(1)

        def report(_loss: float) -> None:
            self.journal.report(f"{step}, sweep", next(sweeps))

        return problem.fit(loss, start=start, on_sweep=report)


def _scores(model: LatentFactors, holdout: Holdout) -> Floats:
    lists = model.recommend_all(holdout.judges, holdout.train, DEPTH)
    return holdout.scores(videos for _, videos in lists)
