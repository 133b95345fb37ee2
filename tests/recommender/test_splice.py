import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from recommender import similarity, store
from recommender.lists import cached_list
from recommender.training.run import retrain
from tests.cast import Person, make_video, titles
from tests.recommender.worlds import cards, feed_titles
from videos.models import Privacy, Review, Video

NEIGHBOURS = [f"n{number}" for number in range(8)]


@pytest.fixture
def shelf(empty_site):
    """The cosine to "seed" falls from n0 to n7. "other" shares no fan with it."""
    videos = {title: make_video(title) for title in [*NEIGHBOURS[::-1], "seed", "other"]}
    for number in range(8):
        Person(f"fan{number}").like(videos["seed"], *map(videos.get, NEIGHBOURS[: number + 1]))
    for number in range(12):
        Person(f"crowd{number}").like(videos["other"])
    return videos


def test_a_like_puts_five_neighbours_first_before_any_retrain(shelf, stranger):
    stranger.like(shelf["seed"])
    page = cards(stranger)
    assert [card["title"] for card in page[:5]] == NEIGHBOURS[:5]
    assert {card["why"]["text"] for card in page[:5]} == {"Because you liked “seed”"}
    assert cached_list(stranger.viewer.pk)[0].tolist() == [shelf[n].pk for n in NEIGHBOURS[:5]]


def test_a_favorite_splices_too_and_says_so(shelf, stranger):
    retrain()
    stranger.favorite(shelf["seed"])
    page = cards(stranger, 5)
    assert [card["title"] for card in page] == NEIGHBOURS[:5]
    assert page[0]["why"]["text"] == "Because you favorited “seed”"


def test_videos_that_cannot_be_shown_use_up_none_of_the_five(shelf, stranger):
    stranger.play(shelf["n0"])
    Video.objects.filter(pk=shelf["n1"].pk).update(owner=stranger.user)
    Video.objects.filter(pk=shelf["n2"].pk).update(review=Review.REJECTED)
    stranger.like(shelf["seed"])
    assert feed_titles(stranger, 5) == NEIGHBOURS[3:]


@pytest.mark.parametrize("folded", [False, True])
def test_likes_and_undone_likes_since_the_retrain_count(shelf, visitor, folded):
    retrain()
    late = make_video("late")
    fans = [Person(f"late{number}") for number in range(40)]
    for fan in fans:
        fan.like(shelf["seed"], late)
    if folded:
        similarity.fold()
    url = f"/api/v1/videos/{shelf['seed'].public_id}/similar"
    assert titles(visitor.get(url))[0] == "late"
    for fan in fans:
        fan.vote(late, None)
    assert titles(visitor.get(url)) == NEIGHBOURS


def test_the_five_lead_the_next_page_of_a_scroll_once(shelf, stranger):
    first = stranger.get("/api/v1/feed?limit=5").json()
    assert {"n0", "n1"} <= {card["title"] for card in first["results"]}
    stranger.like(shelf["seed"])
    second = stranger.get(first["next"]).json()
    assert [card["title"] for card in second["results"]] == NEIGHBOURS[:5]
    assert not set(titles(stranger.get(second["next"]))) & set(NEIGHBOURS[:5])


@pytest.mark.parametrize("vote", [None, "dislike"])
def test_taking_the_like_back_takes_the_splice_back(shelf, stranger, vote):
    stranger.like(shelf["seed"])
    assert len(cached_list(stranger.viewer.pk)[0]) == 5
    stranger.vote(shelf["seed"], vote)
    assert len(cached_list(stranger.viewer.pk)[0]) == 0
    assert "splice" not in {card["why"]["source"] for card in cards(stranger)}


def test_a_liked_video_that_is_no_longer_listed_is_not_named(shelf, stranger):
    stranger.like(shelf["seed"])
    Video.objects.filter(pk=shelf["seed"].pk).update(privacy=Privacy.PRIVATE)
    assert b"seed" not in stranger.get("/api/v1/feed").content


# Keys such as 256 and 65536 have bytes that also occur across two neighbouring keys.
keys = st.sampled_from([1, 2, 3, 256, 257, 512, 65536, 65537, 2**24, 2**24 + 1, 2**31 - 1])


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    head=st.lists(keys, unique=True),
    tail=st.sampled_from([0, 585]),
    splices=st.lists(st.lists(keys, min_size=1, max_size=6, unique=True), max_size=6),
)
def test_the_script_does_what_the_paper_says(redis, head, tail, splices):
    expected = head + list(range(1000, 1000 + tail))
    store.forget([1])
    store.publish([(1, np.array(expected))], as_of=0)
    for at, (liked, *five) in enumerate(splices, 1):
        store.splice(1, store.Splice(liked, five, at))
        expected = (five + [key for key in expected if key not in (liked, *five)])[:600]
    assert store.read(1)[0].tolist() == expected
    store.forget([1])


def test_a_list_is_trimmed_to_600(empty_site):
    store.publish([(1, np.arange(1, 601))], as_of=0)
    store.splice(1, store.Splice(900, [901, 902, 903, 904, 7], 1))
    assert store.read(1)[0].tolist() == [901, 902, 903, 904, 7, *range(1, 7), *range(8, 597)]
