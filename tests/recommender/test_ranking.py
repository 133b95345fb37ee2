"""The feed's algorithms, on generated data whose answer is known."""

from dataclasses import replace

import numpy as np
import pytest

from recommender.core import ordered
from recommender.core.arrays import NO_IDS, Ints, Records, places_in
from recommender.core.candidates import SOURCES, Request
from recommender.core.descent import Problem
from recommender.core.evidence import HISTORY, Models
from recommender.core.examples import Examples, replay
from recommender.core.holdout import Holdout
from recommender.core.lfm import LatentFactors, Loss
from recommender.core.ordered import Neighbours
from recommender.core.ranker import Ranker
from recommender.core.ranker_training import gradient, train_ranker
from recommender.core.ranking import Ranked, rank
from recommender.core.ratings import PLAY, RATING, REACTION, endorsement, rate
from recommender.core.trends import Trends

MINUTE = 60_000_000
YEAR = 365 * 24 * 60 * MINUTE
NAN = float("nan")
NO_RATINGS = np.empty(0, RATING)
NO_REACTIONS = np.empty(0, REACTION)
RING = 120
NEWCOMER = 9999


def watch(videos: list[int], viewer: int = NEWCOMER, start: int = 0) -> Records:
    plays = [(viewer, video, start + step * MINUTE, NAN, NAN) for step, video in enumerate(videos)]
    return rate(np.array(plays, PLAY), NO_REACTIONS)


def walks(viewers: int, stride: int = 1) -> Records:
    """Each viewer watches a stretch of a ring of videos."""
    firsts = np.random.default_rng(0).integers(RING, size=viewers)
    return np.concatenate(
        [
            watch([(first + stride * step) % RING + 1 for step in range(15)], viewer)
            for viewer, first in enumerate(firsts, 1)
        ]
    )


def shuffles(viewers: int, videos: int, length: int) -> Records:
    """Each viewer watches videos at random, at a time of their own."""
    random = np.random.default_rng(0)
    return np.concatenate(
        [
            watch(list(random.permutation(videos)[:length] + 1), viewer, viewer * MINUTE)
            for viewer in range(1, viewers + 1)
        ]
    )


def models_of(ratings, *, lfm=True):
    factors = Problem(ratings).fit(Loss()).model if lfm else LatentFactors.empty()
    return Models(factors, Neighbours.fit(ratings))


class Site:
    def __init__(self, ratings: Records, *, lfm: bool = True) -> None:
        self.models = models_of(ratings, lfm=lfm)
        self.trends = Trends.fit(ratings)
        self.ranker = Ranker.fixed()

    def feed(
        self,
        history: Records,
        recalled: Ints = NO_IDS,
        exclude: Ints = NO_IDS,
        without: frozenset[str] = frozenset(),
    ) -> Ranked:
        request = Request(history, NO_IDS, recalled, exclude)
        return rank(request, self.models, self.ranker, self.trends, without)


@pytest.fixture
def site() -> Site:
    return Site(walks(300))


def score_of(ranked: Ranked, video: int) -> float:
    return float(ranked.scores[ranked.videos == video][0])


@pytest.mark.parametrize(
    ("views", "attention"),
    [
        ([(NAN, NAN)], 1),
        ([(NAN, 20)] * 3, 1),
        ([(1, 20)], 0),
        ([(1, 0)], 0),
        ([(1.5, 20)] * 5, 0),
        ([(1, 20), (NAN, 20)], 1),
        ([(10, 20)], 1.25),
        ([(2, 2)], 2),
        ([(20, 20)], 2),
        ([(20, 20)] * 2, 2.5),
        ([(9000, 20)], 3),
        ([(60, NAN)], 1.5),
    ],
)
def test_watch_time_sets_attention_and_leaves_the_score(
    views: list[tuple[float, float]], attention: float
) -> None:
    (rating,) = rate(np.array([(1, 1, 0, *view) for view in views], PLAY), NO_REACTIONS)
    assert (rating["score"], rating["attention"]) == (1, attention)


def test_a_skip_is_no_target_unless_it_was_liked() -> None:
    plays = np.array([(1, 1, 0, 1, 20), (1, 2, 0, 1, 20), (1, 3, 0, 20, 20)], PLAY)
    ratings = rate(
        plays, np.array([(1, 2, 0, 1, False, False), (1, 3, 0, -1, False, False)], REACTION)
    )
    assert endorsement(ratings).tolist() == [0, 2, 0]
    assert Loss().cells(ratings)[0].tolist() == [0, 1, 0]
    assert Loss("paper").cells(ratings)[0].tolist() == [1, 3, -1]


def test_places_in() -> None:
    assert places_in(np.array([7, 2]), np.array([2, 3, 7, 8, 99])).tolist() == [1, -1, 0, -1, -1]


@pytest.mark.parametrize("width", [5, 200])
def test_neighbours_match_a_dense_count(monkeypatch: pytest.MonkeyPatch, width: int) -> None:
    monkeypatch.setattr(ordered, "RATINGS_PER_BLOCK", 50)
    monkeypatch.setattr(ordered, "WIDTH", width)
    ratings = shuffles(20, 40, 30)
    ratings["attention"][::7] = 0
    endorsed = np.sort(ratings[ratings["attention"] > 0], order="at")
    dense = np.zeros((41, len(ordered.KINDS), 41))
    for viewer in range(1, 21):
        videos = endorsed["video"][endorsed["viewer"] == viewer]
        for place, video in enumerate(videos):
            for step, weights in zip(ordered.STEPS, ordered.STEP_WEIGHTS, strict=True):
                if 0 <= place + step < len(videos):
                    dense[video, :, videos[place + step]] += weights
    norms = np.sqrt(np.bincount(endorsed["video"]) + ordered.SHRINK)
    dense /= np.outer(norms, norms)[:, np.newaxis]

    found = Neighbours.fit(ratings).of(np.arange(41)).to(np.arange(41))
    kept = found.any(axis=1, keepdims=True)
    np.testing.assert_allclose(found, dense * kept, rtol=1e-5)
    closest = np.sort(ordered.CLOSENESS @ dense)[:, -width:].sum(axis=1)
    np.testing.assert_allclose((ordered.CLOSENESS @ found).sum(axis=1), closest, rtol=1e-5)


def test_neighbours_come_from_the_latest_ratings(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(ordered, "MOST_RATINGS", 2)
    assert Neighbours.fit(watch([4, 3, 2, 1])).videos.tolist() == [2, 1]


def test_the_gradient_matches_finite_differences() -> None:
    random = np.random.default_rng(0)
    weights = [random.normal(size=shape) for shape in [(4,), (4, 3), (3,), (3,)]]
    batch = Examples(random.normal(size=(5, 6, 4)), random.random((5, 6)), random.random((5, 6)))

    def loss() -> float:
        logits = Ranker(*weights).score(batch.features) + batch.offsets
        logs = logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))
        return float(-(batch.labels * logs).sum(axis=1).mean())

    for weight, slope in zip(weights, gradient(Ranker(*weights), batch), strict=True):
        for place in np.ndindex(weight.shape):
            before = loss()
            weight[place] += 1e-7
            assert (loss() - before) / 1e-7 == pytest.approx(slope[place], abs=1e-4)
            weight[place] -= 1e-7


def test_a_replayed_request_knows_nothing_of_its_labels() -> None:
    # Every video is watched once, so any trace of a label would be the label's own.
    ratings = shuffles(30, 10, 10)
    ratings["video"] = np.arange(len(ratings)) + 1
    holdout = Holdout.split(ratings)
    assert holdout is not None
    models = models_of(holdout.train)
    moments = list(replay(holdout, models, 1000))
    assert len(moments) == len(holdout.held)
    for moment in moments:
        request, labels = moment.request, moment.upcoming["video"]
        known = request.history["video"], request.cached, moment.trends.videos
        assert not np.isin(labels, np.concatenate([*known, models.neighbours.videos])).any()
        assert (ratings["at"][moment.trends.videos - 1] < moment.upcoming["at"][0]).all()


def test_the_ranker_learns_what_comes_next() -> None:
    ratings = walks(400, stride=7)
    site = Site(ratings, lfm=False)
    holdout = Holdout.split(ratings)
    site.ranker = train_ranker(holdout, models_of(holdout.train, lfm=False))
    assert site.ranker.is_learned
    ranked = site.feed(watch([1, 8, 15]))
    assert ranked.videos[0] == 22
    assert score_of(ranked, 22) > score_of(ranked, 43) + 2


def test_little_data_leaves_the_fixed_weights() -> None:
    holdout = Holdout.split(walks(20))
    assert not train_ranker(holdout, models_of(holdout.train)).is_learned


def test_the_feed_follows_the_latest_videos_and_says_why(site: Site) -> None:
    ranked = site.feed(watch([10, 11, 12, 70, 71, 72]))
    assert (ranked.videos[0], SOURCES[ranked.sources[0]], ranked.because[0]) == (
        73,
        "neighbours",
        72,
    )
    assert ranked.because[ranked.videos == 13] == 12
    assert (np.diff(ranked.scores) <= 0).all()
    assert ranked.because[ranked.sources == SOURCES.index("neighbours")].all()


def test_a_skip_is_seen_and_changes_no_score(site: Site) -> None:
    history = watch([10, 11, 70])
    history["attention"][-1] = 0
    ranked, before = site.feed(history), site.feed(history[:-1], exclude=np.array([70]))
    assert 70 not in ranked.videos
    assert 70 not in ranked.because
    assert score_of(ranked, 71) == pytest.approx(score_of(before, 71), abs=1e-4)


def test_a_completed_video_pulls_harder(site: Site) -> None:
    history = watch([10, 70])
    before = score_of(site.feed(history), 11)
    history["attention"][0] = 2
    assert score_of(site.feed(history), 11) > before


def test_a_dislike_pushes_similar_videos_down(site: Site) -> None:
    history = watch([10, 70, 72])
    history["score"][-1] = -1
    before, after = site.feed(history[:-1]), site.feed(history)
    assert list(after.videos).index(73) > list(before.videos).index(73)
    assert score_of(after, 73) < score_of(before, 73) - 1


def test_recalled_videos_are_ranked_and_exclusions_are_not(site: Site) -> None:
    ranked = site.feed(
        watch([10, 5000]), recalled=np.array([7000, 7000, 10]), exclude=np.array([11])
    )
    assert len(set(ranked.videos)) == len(ranked.videos)
    assert not {10, 11} & set(ranked.videos)
    assert ranked.videos[ranked.sources == SOURCES.index("interest")].tolist() == [7000]
    assert np.isfinite(ranked.scores).all()


def test_only_the_latest_history_counts(site: Site) -> None:
    history = watch([10, *range(1000, 1000 + HISTORY)])
    assert not site.feed(history).because.any()


def test_sources_switch_off(site: Site) -> None:
    ranked = site.feed(watch([10]), without=frozenset(["neighbours", "taste"]))
    assert {SOURCES[source] for source in ranked.sources} == {"trending"}


def test_either_model_is_enough(site: Site) -> None:
    assert Site(walks(300), lfm=False).feed(watch([10, 11])).videos[0] == 12
    site.models = replace(site.models, neighbours=Neighbours.empty())
    assert abs(site.feed(watch([10, 11])).videos[0] - 11) < 5


def test_a_tiny_site() -> None:
    site = Site(np.concatenate([watch([1, 2, 3], 1), watch([1, 2], 2), watch([4], 3)]))
    assert site.feed(watch([1])).videos.tolist() == [2, 3, 4]
    assert set(site.feed(NO_RATINGS).videos[:2]) == {1, 2}


@pytest.mark.parametrize("ratings", [NO_RATINGS, watch([1])])
def test_an_empty_site(ratings: Records) -> None:
    site = Site(ratings, lfm=False)
    assert Holdout.split(ratings) is None
    assert not len(site.feed(watch([1])).videos)
    assert 5 in site.feed(NO_RATINGS, recalled=np.array([5])).videos


def test_trends_favour_the_recent_and_survive_a_long_silence() -> None:
    videos = [1] * 600 + [2] * 400
    log = np.concatenate([watch([video], n, n * 10 * MINUTE) for n, video in enumerate(videos)])
    assert Trends.fit(log).leaders.tolist() == [2, 1]
    later = np.concatenate([log, watch([3], start=5 * YEAR)])
    assert Trends.fit(later).leaders.tolist() == [2, 1, 3]


def test_one_viewer_or_many_skips_make_no_trend() -> None:
    plays = [(1, 1, at, NAN, NAN) for at in range(50)]
    plays += [(viewer, 2, 0, NAN, NAN) for viewer in (2, 3)]
    plays += [(viewer, 3, 0, 1, 20) for viewer in range(50)]
    assert Trends.fit(rate(np.array(plays, PLAY), NO_REACTIONS)).leaders.tolist() == [2, 1]
