"""Trains CapIPTV, once shared screens have a history."""

import numpy as np
from django.conf import settings

from accounts.models import Viewer
from recommender import artifacts
from recommender.core.arrays import Records
from recommender.core.capiptv import CapIPTV, Settings
from recommender.core.metrics import CLEAR_LOSS
from recommender.training.journal import Journal

# With few terminals, the latest of everyone else's ratings teach which videos belong together.
ENOUGH_TERMINALS = 1000
MOST_BORROWED = 300_000


def train_capiptv(ratings: Records, journal: Journal) -> CapIPTV | None:
    """None without terminal history, or if a model is in service and this one is clearly poor."""
    terminals = Viewer.objects.filter(kind=Viewer.Kind.TERMINAL).values_list("pk", flat=True)
    chosen = np.isin(ratings["viewer"], np.fromiter(terminals, np.int32))
    count = len(np.unique(ratings["viewer"][chosen]))
    if not count:
        return None
    if count < ENOUGH_TERMINALS:
        chosen[np.argsort(ratings["at"])[-MOST_BORROWED:]] = True

    with journal.phase("capiptv"):
        from recommender.core.capiptv_training import train  # JAX takes a second to import

        trained = train(
            ratings[chosen],
            Settings(interests=settings.CAPIPTV_INTERESTS, scoring=settings.CAPIPTV_SCORING),
            lambda done, _most: journal.report("Training CapIPTV, round", done),
        )
    if trained is None:
        return None
    journal.summary["capiptv"] = {"terminals": count, "steps": trained.steps}
    if trained.ndcg is None or trained.popular_ndcg is None:
        return trained.model
    journal.summary["capiptv_holdout"] = {"ndcg": trained.ndcg, "popular": trained.popular_ndcg}
    # The paper's scoring is published regardless, because the operator chose it.
    guarded = settings.CAPIPTV_SCORING == "mixture" and artifacts.in_service("capiptv")
    if guarded and trained.ndcg < (1 - CLEAR_LOSS) * trained.popular_ndcg:
        journal.summary["capiptv_withheld"] = True
        return None
    return trained.model
