import pytest

from recommender.training.run import retrain
from tests.recommender import worlds


@pytest.fixture
def videos(empty_site):
    """Eighty videos in four topics, and eighty viewers who each keep to one."""
    made = worlds.catalogue()
    worlds.load(worlds.tasteful_events(made))
    return made


@pytest.fixture
def trained(videos):
    retrain()
    return videos
