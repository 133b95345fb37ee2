"""Each task imports its work itself, so that beat and idle workers stay small."""

import logging

from clipwell.celery import app

logger = logging.getLogger(__name__)


@app.task
def retrain() -> None:
    from recommender.training import lock, run

    try:
        run.retrain(scheduled=True)
    except lock.AlreadyTraining:
        logger.info("A training run is in progress, so this one is skipped.")


@app.task
def fold_likes() -> None:
    from recommender import similarity

    similarity.fold_if_behind()


@app.task
def update_trends() -> None:
    from recommender import trending

    trending.compute()


@app.task
def store_impressions() -> None:
    from recommender import impressions

    impressions.drain()
    impressions.prune()
