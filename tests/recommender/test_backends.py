"""The contract that every recall back end keeps, checked on the model as it was stored."""

import numpy as np
import pytest

from accounts.models import Viewer
from recommender import feedback
from recommender.backends import BACKENDS
from recommender.core.ratings import RATING
from recommender.training.run import retrain
from tests.recommender.worlds import load, tasteful_events, viewer


def history_of(keys, viewer_id=10**6):
    return np.array([(viewer_id, key, step, 3, 1) for step, key in enumerate(keys)], RATING)


@pytest.mark.parametrize("name", BACKENDS)
def test_a_back_end_keeps_the_contract(name, videos):
    if name == "capiptv":
        load(tasteful_events(videos, viewers=4, prefix="tv"), Viewer.Kind.TERMINAL)
    retrain()
    backend = BACKENDS[name]()
    keys = [video.pk for video in videos.values()]
    topic = [video.pk for title, video in videos.items() if title[0] == "a"]
    histories = {
        "a trained viewer": feedback.ratings_of(viewer("u0").pk),
        "a viewer who came later": history_of(topic[:4]),
        "no history": history_of([]),
        "unknown videos": history_of([10**6, 10**6 + 1]),
        "everything seen": history_of(keys),
    }
    for case, history in histories.items():
        for count in (1, 5, 1000):
            found = backend.recommend(history, count).tolist()
            assert len(set(found)) == len(found) <= count, case
            assert set(found) <= set(keys) - set(history["video"]), case

    for case in ("a trained viewer", "a viewer who came later"):
        found = backend.recommend(histories[case], 5).tolist()
        assert len(found) == 5, case
        assert name == "popular" or set(found) <= set(topic), case
