"""The contract that every recall back end keeps, checked on the model as it was stored."""

import numpy as np
import pytest

from recommender import feedback
from recommender.backends import BACKENDS
from recommender.core.ratings import RATING
from tests.recommender.worlds import viewer


def history_of(keys, viewer_id=10**6):
    return np.array([(viewer_id, key, step, 3, 1) for step, key in enumerate(keys)], RATING)


@pytest.mark.parametrize("name", BACKENDS)
def test_a_back_end_keeps_the_contract(name, trained):
    backend = BACKENDS[name]()
    keys = [video.pk for video in trained.values()]
    topic = [video.pk for title, video in trained.items() if title[0] == "a"]
    histories = {
        "a trained viewer": feedback.ratings_of(viewer("u0").pk),
        "a viewer who came later": history_of(topic[:4]),
        "no history": history_of([]),
        "unknown videos": history_of([10**6, 10**6 + 1]),
        "everything seen": history_of(keys),
    }
    for case, history in histories.items():
        for count in (1, 5, 1000):
            videos = backend.recommend(history, count).tolist()
            assert len(set(videos)) == len(videos) <= count, case
            assert set(videos) <= set(keys) - set(history["video"]), case

    for case in ("a trained viewer", "a viewer who came later"):
        videos = backend.recommend(histories[case], 5).tolist()
        assert len(videos) == 5, case
        assert name == "popular" or set(videos) <= set(topic), case
