"""CapIPTV, on generated viewers whose tastes are known."""

import json
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import recommender
from recommender.core import capiptv_training, nearest
from recommender.core.arrays import Ints, Records
from recommender.core.capiptv import CapIPTV, Settings, forward, squash
from recommender.core.capiptv_training import Trained, train
from recommender.core.errors import Diverged
from recommender.core.hours import MICROSECONDS_PER_DAY as DAY
from recommender.core.ratings import RATING
from recommender.core.sequences import HORIZON, Sequences

GENRES = 5
GENRE_SIZE = 20
VIDEOS = np.arange(GENRES * GENRE_SIZE)
HOUR = DAY // 24
SMALL = Settings(dimensions=16, window=10)


def watched(videos: Iterable[int], viewer: int = 9999) -> Records:
    """Played in this order, and sorted as `rate` sorts."""
    ids = list(videos)
    ratings = np.ones(len(ids), RATING)
    ratings["viewer"], ratings["video"], ratings["at"] = viewer, ids, np.arange(len(ids))
    return np.sort(ratings, order="video")


def household(*genres: int) -> Records:
    return watched(genre * GENRE_SIZE + place for place in range(6) for genre in genres)


def genres_of(videos: Ints) -> set[int]:
    return set((videos // GENRE_SIZE).tolist())


@pytest.fixture(scope="module")
def trained() -> Trained:
    random = np.random.default_rng(0)
    viewers = []
    for viewer in range(200):
        liked = random.choice(GENRES, 1 + viewer % 2, replace=False)
        videos = random.permutation(VIDEOS[np.isin(VIDEOS // GENRE_SIZE, liked)])
        viewers.append(watched(videos[:12], viewer))
    result = train(np.concatenate(viewers), Settings(dimensions=32, window=10))
    assert result
    return result


@pytest.fixture
def model(trained: Trained) -> CapIPTV:
    return trained.model


def test_beats_most_popular_on_the_holdout(trained: Trained) -> None:
    assert trained.ndcg
    assert trained.popular_ndcg
    assert trained.ndcg > 2 * trained.popular_ndcg


def test_numpy_equals_jax_and_padding_changes_nothing(model: CapIPTV) -> None:
    weights = {name: array for name, array in vars(model).items() if isinstance(array, np.ndarray)}
    rows = np.random.default_rng(0).choice(VIDEOS, (3, 15))
    present = np.ones(rows.shape, np.float32)
    present[:, 12:] = 0
    served = forward(weights, rows[:, :12], present[:, :12], 3)
    padded = jax.jit(forward, static_argnums=3)(weights, jnp.array(rows), jnp.array(present), 3)
    np.testing.assert_allclose(served.vectors, padded.vectors, atol=1e-3)
    np.testing.assert_allclose(served.shares, padded.shares, atol=1e-4)
    np.testing.assert_allclose(served.couplings, padded.couplings[..., :12], atol=1e-4)


def test_couplings_start_equal_and_sum_to_one(model: CapIPTV) -> None:
    rows, present = VIDEOS[np.newaxis, ::10], np.ones((1, 10), np.float32)
    np.testing.assert_allclose(forward(vars(model), rows, present, 1).couplings, 1 / 4)
    _, shares, couplings = forward(vars(model), rows, present, 3)
    np.testing.assert_allclose(couplings.sum(axis=1), 1, rtol=1e-5)
    assert shares.sum() == pytest.approx(1)


def test_squash() -> None:
    squashed = squash(np.array([[3.0, 4.0], [0.0, 0.0]]))
    np.testing.assert_allclose(squashed, np.array([[0.6, 0.8], [0, 0]]) * 25 / 26)


@pytest.mark.parametrize("genres", [(2,), (0, 3), (0, 1, 2), (1, 3, 4)])
def test_each_planted_taste_is_one_row(model: CapIPTV, genres: tuple[int, ...]) -> None:
    rows = model.interests(household(*genres), 8)
    assert sorted(tuple(genres_of(row.sources)) for row in rows) == [(one,) for one in genres]
    assert all(genres_of(row.videos) == genres_of(row.sources) for row in rows)
    strengths = [row.strength for row in rows]
    assert strengths == sorted(strengths, reverse=True)
    assert sum(strengths) == pytest.approx(1)


def test_the_hour_chooses_the_leading_interest(model: CapIPTV) -> None:
    history = household(0, 3)
    history["at"] = (
        history["at"] // 2 * DAY + np.where(history["video"] < GENRE_SIZE, 15, 23) * HOUR
    )
    for hour, genre in (15, 0), (24, 3):
        now = 100 * DAY + hour * HOUR
        assert genres_of(model.interests(history, 5, now)[0].videos) == {genre}
        assert genres_of(model.recommend(history, 5, now)) == {genre}


def test_skips_and_dislikes_are_no_input_and_never_return(model: CapIPTV) -> None:
    history = household(0, 1, 2)
    history["attention"][history["video"] // GENRE_SIZE == 1] = 0
    history["score"][history["video"] // GENRE_SIZE == 2] = -1
    assert [genres_of(row.sources) for row in model.interests(history, 5)] == [{0}]
    assert set(model.recommend(history, 1000)) == set(VIDEOS) - set(history["video"])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("settings", [Settings(), Settings(scoring="attention")])
@pytest.mark.parametrize(
    "videos", [[], [7], [5000, 5001], [7, 5000], range(100), range(50, 10_050)], ids=len
)
def test_odd_histories(model: CapIPTV, videos: list[int], settings: Settings) -> None:
    model = replace(model, settings=settings)
    history, exclude = watched(videos), np.array([0, 1, 7777])
    allowed = set(VIDEOS) - set(videos) - set(exclude)
    found = model.recommend(history, 20, now=0, exclude=exclude)
    assert len(set(found) & allowed) == len(found) == min(20, len(allowed))

    rows = model.interests(history, 20, now=0, exclude=exclude)
    assert bool(rows) == bool(set(videos) & set(VIDEOS))
    shown = [video for row in rows for video in row.videos]
    assert len(set(shown) & allowed) == len(shown)
    assert all(0 < row.strength <= 1 + 1e-6 and len(row.sources) for row in rows)
    assert not len(model.recommend(history, 0))


def test_faiss_finds_what_the_exact_product_finds(
    model: CapIPTV, monkeypatch: pytest.MonkeyPatch
) -> None:
    pytest.importorskip("faiss")
    random, size = np.random.default_rng(0), 10_000
    copies = np.resize(model.embeddings, (size, model.settings.dimensions))
    embeddings = random.normal(copies, 0.05).astype(np.float32)
    biases = np.resize(model.biases, size)
    exact = replace(model, videos=np.arange(size), embeddings=embeddings, biases=biases)
    wanted = exact.recommend(household(0, 3), 100)
    assert exact.catalogue.index is None

    monkeypatch.setattr(nearest, "INDEX_FROM", size)
    indexed = replace(exact)
    assert indexed.catalogue.index is not None
    assert np.isin(wanted, indexed.recommend(household(0, 3), 100)).mean() >= 0.9
    assert len(indexed.recommend(watched(range(9000)), 2000)) == 1000


def test_batches_stay_within_one_viewer_and_look_back() -> None:
    ratings = np.concatenate([watched(range(10 * one, 11 * one), one) for one in range(1, 10)])
    sequences = Sequences.of(ratings)
    batch = next(sequences.batches(4, np.random.default_rng(0)))
    steps = sequences.videos[batch.targets, np.newaxis] - sequences.videos[batch.history]
    assert set(steps[:, 0]) == set(range(1, HORIZON + 1))
    same_viewer = (
        sequences.videos[batch.history] // 10 == sequences.videos[batch.targets, np.newaxis] // 10
    )
    assert (same_viewer & (steps > 0))[batch.present > 0].all()


def test_nothing_to_learn_from() -> None:
    assert train(watched([])) is None
    assert train(np.concatenate([watched([1], 1), watched([2], 2)])) is None


def test_one_viewer_trains_without_a_holdout() -> None:
    rounds: list[int] = []
    settings = replace(SMALL, scoring="attention")
    result = train(watched([3, 1, 2]), settings, lambda done, most: rounds.append(done))
    assert result
    assert result.ndcg is None
    assert rounds == [1, 2]
    assert result.model.recommend(watched([3, 1]), 5).tolist() == [2]


def test_divergence_is_an_error(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(capiptv_training, "VIDEO_LEARNING_RATE", 1e30)
    with pytest.raises(Diverged, match="not finite"):
        train(household(0), replace(SMALL, routing_rounds=1))


def test_settings_survive_json_and_refuse_nonsense() -> None:
    assert Settings(**json.loads(json.dumps(asdict(SMALL)))) == SMALL
    for text in '{"interests": 0}', '{"scoring": "best"}':
        with pytest.raises(ValueError, match=r"start at 1|Scoring"):
            Settings(**json.loads(text))


def test_serving_imports_nothing_heavy() -> None:
    code = "import sys, recommender.core.capiptv; print(*sys.modules)"
    root = Path(recommender.__file__).parents[1]
    modules = subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True).split()
    assert not {"jax", "numba", "scipy", "faiss"} & set(modules)
