"""ItemCF as of now: the stored matrix of fans, plus the reactions stored since it was made."""

import numpy as np

from clipwell import clock
from engagement.models import Reaction
from recommender import artifacts, feedback
from recommender.core.arrays import Records, locate
from recommender.core.itemcf import Fans, ItemCF
from recommender.core.ratings import RATING, pair_keys
from recommender.models import Artifact, TrainingRun
from recommender.refreshing import Refreshing

KIND = "fans"
# A reaction is stamped just before it commits. Reading one twice does no harm.
COMMIT_LAG = 2 * clock.SECOND
MOST_UNFOLDED = 3000


@Refreshing
def itemcf() -> ItemCF:
    stored = artifacts.in_service(KIND)
    fans = Fans(**artifacts.read(stored)) if stored else Fans.fit(np.empty(0, RATING))
    changed, liked = feedback.reactions_stored_since(_covered_until(stored))
    _, positive = locate(pair_keys(liked), pair_keys(changed))
    return ItemCF(fans, fans.changes(changed, positive))


def store_fans(ratings: Records, *, as_of: int, run: TrainingRun | None = None) -> None:
    artifacts.write(KIND, vars(Fans.fit(ratings)), as_of=as_of, run=run).save()
    artifacts.prune(KIND)
    itemcf.forget()


def fold() -> None:
    """Store the fans as they are now, so that each process has few changes left to read."""
    as_of = clock.now()
    store_fans(feedback.positive_ratings(), as_of=as_of)


def fold_if_behind() -> None:
    stored = artifacts.in_service(KIND)
    unfolded = Reaction.objects.filter(stored_at__gt=_covered_until(stored))
    if unfolded[MOST_UNFOLDED:].exists():
        fold()


def _covered_until(stored: Artifact | None) -> int:
    return stored.as_of - COMMIT_LAG if stored else 0
