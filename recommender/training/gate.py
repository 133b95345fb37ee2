"""Decides whether a new model may replace the one in service."""

from dataclasses import replace

from recommender import artifacts
from recommender.core.arrays import Floats
from recommender.core.holdout import DEPTH, Holdout
from recommender.core.lfm import LatentFactors
from recommender.core.metrics import clearly_worse
from recommender.serving import in_service
from recommender.training.fitting import Fitting

MOST_JUDGES = 2000


def objection(fitting: Fitting) -> str | None:
    """Why the new model should be withheld. The first one never is: there is nothing better."""
    judged = fitting.judge()
    stored = artifacts.in_service("lfm")
    if not (judged and stored and fitting.holdout and fitting.rehearsal):
        return None
    if clearly_worse(*judged):
        return _sentence('"most popular" on the hold-out', *judged)

    newest = stored.run.summary["newest"] if stored.run else stored.as_of
    if unseen := fitting.holdout.after(newest):
        unseen = replace(unseen, judges=unseen.judges[:MOST_JUDGES])
        in_service.forget()
        with fitting.journal.phase("hold-out"):
            new = _scores(fitting.rehearsal, unseen)
            old = _scores(in_service().models.factors, unseen)
        fitting.journal.summary["unseen"] = {
            "viewers": len(new),
            "new": new.mean(),
            "in_service": old.mean(),
        }
        if clearly_worse(new, old):
            return _sentence("the one in service, on events that neither has seen", new, old)
    return None


def _scores(model: LatentFactors, holdout: Holdout) -> Floats:
    # Both models are given the same histories, so that the old one is not blamed for its age.
    histories = holdout.histories()
    return holdout.scores(model.recommend_for(model.solve(h), h, DEPTH) for h in histories)


def _sentence(rival: str, scores: Floats, rival_scores: Floats) -> str:
    return (
        f"The new model is not published: it does clearly worse than {rival}"
        f" ({scores.mean():.4f} against {rival_scores.mean():.4f}). The old lists stay."
    )
