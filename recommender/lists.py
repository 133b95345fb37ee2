"""Each viewer's cached list. A missing one is rebuilt from the model in service."""

import logging

from redis import RedisError

from recommender import feedback, store
from recommender.core.arrays import NO_IDS, Ints
from recommender.serving import in_service

logger = logging.getLogger(__name__)

# A rebuilt list may be a newcomer's, which no training run has in mind to replace.
REBUILT_LIST_SECONDS = 3600


def cached_list(viewer_id: int) -> tuple[Ints, list[store.Splice], Ints]:
    """`store.read`, with the list rebuilt if it is missing. Without Redis, all three are empty."""
    try:
        videos, splices, older = store.read(viewer_id)
        return (_rebuild(viewer_id) if videos is None else videos), splices, older
    except RedisError as error:
        logger.warning("A feed goes without its cached list: %s", error)
        return NO_IDS, [], NO_IDS


def _rebuild(viewer_id: int) -> Ints:
    served, videos = in_service(), NO_IDS
    if served.factors_as_of:
        videos = served.models.factors.recommend(feedback.ratings_of(viewer_id), store.LIST_LENGTH)
    return store.fill(viewer_id, videos, as_of=served.factors_as_of, seconds=REBUILT_LIST_SECONDS)
