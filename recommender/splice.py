"""After a like or favorite, the five most similar videos lead the viewer's list."""

import logging
from typing import Any

from redis import RedisError

from accounts.models import Viewer
from clipwell import clock
from engagement.signals import Change
from recommender import store
from recommender.eligibility import Who, first_passing, sift_unseen
from recommender.related import neighbours

logger = logging.getLogger(__name__)

SPLICE_LENGTH = 5


def on_reaction(*, viewer: Viewer, video_id: int, change: Change, **_: Any) -> None:
    try:
        if change is Change.WITHDRAWN:
            store.unsplice(viewer.pk, video_id)
        else:
            five = first_passing(sift_unseen, Who.of(viewer), neighbours(video_id), SPLICE_LENGTH)
            store.splice(viewer.pk, store.Splice(video_id, five, clock.now()))
    except RedisError as error:
        logger.warning("A reaction is stored but not spliced: %s", error)
