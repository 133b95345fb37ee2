"""Each viewer's cached list, and the stored model that rebuilds a missing one."""

import logging
from dataclasses import asdict, dataclass

from redis import RedisError

from recommender import artifacts, feedback, store
from recommender.core.arrays import NO_IDS, Ints
from recommender.core.lfm import LatentFactors, Loss
from recommender.models import Artifact, TrainingRun
from recommender.refreshing import Refreshing

logger = logging.getLogger(__name__)

KIND = "lfm"
# A rebuilt list may be a newcomer's, which no training run has in mind to replace.
REBUILT_LIST_SECONDS = 600


@dataclass(frozen=True)
class StoredFactors:
    model: LatentFactors
    as_of: int


def write_factors(model: LatentFactors, *, as_of: int, run: TrainingRun) -> Artifact:
    names = ("viewers", "videos", "viewer_factors", "video_factors")
    arrays = {name: getattr(model, name) for name in names}
    return artifacts.write(KIND, arrays, as_of=as_of, run=run, details=asdict(model.loss))


@Refreshing
def factors() -> StoredFactors | None:
    stored = artifacts.in_service(KIND)
    if stored is None:
        return None
    return StoredFactors(
        LatentFactors(**artifacts.read(stored), loss=Loss(**stored.details)), stored.as_of
    )


def cached_list(viewer_id: int) -> tuple[Ints, list[store.Splice]]:
    """The viewer's list and splices. Without Redis there are none, and the feed does without."""
    try:
        videos, splices = store.read(viewer_id)
        return (_rebuild(viewer_id) if videos is None else videos), splices
    except RedisError as error:
        logger.warning("A feed goes without its cached list: %s", error)
        return NO_IDS, []


def _rebuild(viewer_id: int) -> Ints:
    videos, as_of = NO_IDS, 0
    if stored := factors():
        videos = stored.model.recommend(feedback.ratings_of(viewer_id), store.LIST_LENGTH)
        as_of = stored.as_of
    return store.fill(viewer_id, videos, as_of=as_of, seconds=REBUILT_LIST_SECONDS)
