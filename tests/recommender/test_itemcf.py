import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import arrays
from hypothesis.strategies import sampled_from

from recommender.core.itemcf import NO_CHANGES, Fans, ItemCF
from recommender.core.ratings import RATING

SHAPE = (7, 6)
matrices = arrays(int, SHAPE, elements=sampled_from([-1, 1, 2, 3, 6]), fill=sampled_from([1, 3]))


def as_ratings(scores):
    return np.array([(u, v, 0, scores[u, v], 1) for u, v in np.ndindex(SHAPE)], RATING)


def dense_cosines(scores):
    fans = (scores > 1).astype(float)
    counts = np.maximum(fans.sum(axis=0), 1)
    return fans.T @ fans / np.sqrt(np.outer(counts, counts)) * (1 - np.eye(SHAPE[1]))


def assert_matches(itemcf, scores):
    for video, expected in enumerate(dense_cosines(scores)):
        videos, cosines = itemcf.similar(video)
        assert sorted(videos) == np.flatnonzero(expected).tolist()
        assert cosines == pytest.approx(expected[videos])
        assert cosines.tolist() == sorted(cosines, reverse=True)


@given(matrices)
def test_the_cosine_matches_a_dense_reference(scores):
    assert_matches(ItemCF(Fans.fit(as_ratings(scores)), NO_CHANGES), scores)


@given(matrices, matrices)
def test_changes_since_the_stored_matrix_count_exactly(then, now):
    fans, ratings = Fans.fit(as_ratings(then)), as_ratings(now)
    assert_matches(ItemCF(fans, fans.changes(ratings, ratings["score"] > 1)), now)


def test_an_unknown_video_has_no_neighbours():
    itemcf = ItemCF(Fans.fit(as_ratings(np.full(SHAPE, 3))), NO_CHANGES)
    assert len(itemcf.similar(1000)[0]) == 0
