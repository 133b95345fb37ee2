from itertools import pairwise

import numpy as np
import pytest

from recommender.core import descent, lfm
from recommender.core.descent import Problem
from recommender.core.errors import Diverged
from recommender.core.lfm import FACTORS, LatentFactors, Loss
from recommender.core.metrics import clearly_worse, ndcg
from recommender.core.ratings import PLAY, RATING, REACTION, is_positive, rate
from recommender.core.tuning import choose_loss

LOSSES = [Loss("paper"), Loss("ranking", regularization=2, confidence=3)]


def random_ratings(viewers=12, videos=9, seed=0):
    random = np.random.default_rng(seed)
    rated = (random.random((viewers, videos)) < 0.4) | np.eye(viewers, videos, dtype=bool)
    rated[:, 0] = True
    cells = [(u + 1, v + 1, 0, random.choice([-1, 1, 3, 6]), 1) for u, v in np.argwhere(rated)]
    return np.array(cells, RATING)


def dense_loss(ratings, loss, viewers, videos):
    """The formula, written out over every cell."""
    scores = np.zeros((len(viewers), len(videos)))
    scores[ratings["viewer"] - 1, ratings["video"] - 1] = ratings["score"]
    if loss.name == "paper":
        targets, weights = scores, scores != 0
    else:
        targets, weights = scores > 0, 1 + loss.confidence * abs(scores)
    errors = weights * (targets - viewers @ videos.T) ** 2
    return errors.sum() + loss.regularization * ((viewers**2).sum() + (videos**2).sum())


def finite_differences(function, point):
    gradient = np.zeros_like(point)
    for place in np.ndindex(point.shape):
        step = np.zeros_like(point)
        step[place] = 1e-5
        gradient[place] = (function(point + step) - function(point - step)) / 2e-5
    return gradient


@pytest.mark.parametrize(
    ("plays", "vote", "favorite", "dismissed", "score"),
    [
        (1, 0, False, False, 1),
        (5, 0, False, False, 1),
        (0, 1, False, False, 2),
        (1, 1, False, False, 3),
        (1, -1, False, False, -1),
        (1, 0, True, False, 4),
        (1, 1, True, False, 6),
        (1, -1, True, False, 2),
        (0, 0, False, True, -2),
        (1, 1, False, True, 3),
    ],
)
def test_scores_are_the_papers(plays, vote, favorite, dismissed, score):
    played = np.array([(7, 9, at, np.nan, np.nan) for at in range(plays)], PLAY)
    ratings = rate(played, np.array([(7, 9, 0, vote, favorite, dismissed)], REACTION))
    assert ratings[["viewer", "video", "score"]].tolist() == [(7, 9, score)]
    assert is_positive(ratings).tolist() == [score > 1]


def test_an_undone_reaction_leaves_no_history():
    assert len(rate(np.empty(0, PLAY), np.array([(7, 9, 0, 0, False, False)], REACTION))) == 0


@pytest.mark.parametrize("loss", LOSSES, ids=lambda loss: loss.name)
def test_a_step_follows_the_finite_difference_gradient_to_the_lines_minimum(loss, monkeypatch):
    ratings, random = random_ratings(), np.random.default_rng(1)
    viewers, videos = (random.normal(0, 0.3, (n, FACTORS)).astype("f4") for n in (12, 9))
    monkeypatch.setattr(descent, "PAPER_MOST_SWEEPS", 1)
    monkeypatch.setattr(descent, "RANKING_MOST_SWEEPS", 1)
    problem = Problem(ratings)
    start = LatentFactors(problem.viewers, problem.videos, viewers, videos, loss)
    moved = problem.fit(loss, start=start).model.viewer_factors.astype(float)

    def loss_at(point):
        return dense_loss(ratings, loss, point, videos.astype(float))

    gradient = finite_differences(loss_at, viewers.astype(float))
    downhill = -gradient @ np.linalg.inv(lfm.shared_curvature(videos, loss))
    step = moved - viewers

    def unit(rows):
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)

    assert unit(step) == pytest.approx(unit(downhill), abs=1e-3)
    slope_after = (finite_differences(loss_at, moved) * unit(step)).sum(axis=1)
    assert slope_after == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize("loss", LOSSES, ids=lambda loss: loss.name)
def test_the_reported_loss_is_the_formulas(loss):
    ratings = random_ratings()
    fit = Problem(ratings).fit(loss)
    written_out = dense_loss(ratings, loss, fit.model.viewer_factors, fit.model.video_factors)
    assert fit.losses[-1] == pytest.approx(written_out, rel=1e-4)


def test_the_papers_loss_falls_until_it_changes_by_less_than_its_tolerance():
    losses = Problem(random_ratings(30, 20)).fit(Loss("paper")).losses
    falls = [before - after for before, after in pairwise(losses)]
    assert len(losses) < descent.PAPER_MOST_SWEEPS
    assert min(falls[:-1]) >= 1e-8 > abs(falls[-1])


def test_solving_a_history_minimises_that_viewers_loss():
    ratings, loss = random_ratings(), LOSSES[1]
    model = Problem(ratings).fit(loss).model
    history = ratings[ratings["viewer"] == 1]
    solved = model.solve(history).astype(float)[np.newaxis]
    slope = finite_differences(lambda x: dense_loss(history, loss, x, model.video_factors), solved)
    assert slope == pytest.approx(0, abs=1e-3)


def test_lists_made_in_blocks_equal_lists_made_one_by_one(monkeypatch):
    monkeypatch.setattr(lfm, "SCORES_PER_BLOCK", 1)
    ratings = random_ratings(70, 40)
    model = Problem(ratings).fit(LOSSES[1]).model
    lists = dict(model.recommend_all(model.viewers[::2], ratings, 30))
    assert list(lists) == model.viewers[::2].tolist()
    for viewer, videos in lists.items():
        history = ratings[ratings["viewer"] == viewer]
        assert videos.tolist() == model.recommend(history, 30).tolist()
        assert len(videos) == min(30, 40 - len(history))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_divergence_is_an_error():
    with pytest.raises(Diverged):
        Problem(random_ratings()).fit(Loss(confidence=float("inf")))


def test_tuning_climbs_to_a_planted_peak():
    def judge(loss):
        return 1 / (1 + np.log2(loss.regularization / 4) ** 2 + np.log2(loss.confidence / 8) ** 2)

    assert choose_loss(judge) == Loss("ranking", 4, 8)


def test_one_hit_among_five_wanted_is_not_a_perfect_list():
    score = ndcg(np.arange(1, 11), np.array([1, 21, 22, 23, 24]), np.ones(5), 10)
    assert score == pytest.approx(0.339, abs=1e-3)


def test_only_a_large_and_certain_loss_is_clearly_worse():
    rival = np.tile([0.0, 1.0], 200)
    assert clearly_worse(0.5 * rival, rival)
    assert not clearly_worse(0.95 * rival, rival)
    assert not clearly_worse(np.array([1.0, 0, 0, 0]), np.array([0.0, 1, 1, 0]))
