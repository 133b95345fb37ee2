import subprocess
import sys
from collections import Counter
from itertools import pairwise

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st
from rest_framework.test import APIClient

from clipwell import clock
from engagement.models import Reaction
from operations.imports.readers import Action
from recommender import impressions, store, tasks
from recommender.feed import trials
from recommender.feed.scroll import Scroll
from recommender.models import Impression
from recommender.serving import in_service
from recommender.training.run import retrain
from tests.cast import Person, make_video, titles
from tests.recommender import worlds
from tests.recommender.worlds import MINUTE, START, cards, event, feed_titles, scroll
from videos.models import Privacy, Video


def share(topic, found):
    return sum(title[0] == topic for title in found) / len(found)


def watch(client, video, seconds):
    url = f"/api/v1/videos/{video.public_id}/plays"
    assert client.post(url, {"watched": seconds}, format="json").status_code == 201


def test_a_visitors_feed_adapts_within_their_visit(trained, visitor):
    assert {card["why"]["source"] for card in cards(visitor)} == {"trending"}
    watch(visitor, trained["c3"], 20)
    page = cards(visitor, 8)
    assert share("c", [card["title"] for card in page]) == 1
    assert page[0]["why"] == {
        "source": "neighbours",
        "text": "Because you watched “c3”",
        "video": trained["c3"].public_id,
    }
    assert share("c", feed_titles(APIClient(), 8)) < 1


def test_a_quick_skip_is_seen_but_no_endorsement(trained, stranger):
    watch(stranger, trained["a0"], 20)
    for title in ("b0", "b1", "b2"):
        watch(stranger, trained[title], 0.5)
    assert share("a", feed_titles(stranger, 10)) == 1
    assert not {"b0", "b1", "b2"} & set(feed_titles(stranger, 76))


def test_a_replayed_video_pulls_harder_than_a_glimpsed_one(trained, owner, stranger):
    for person, seconds in [(owner, (60, 3)), (stranger, (3, 60))]:
        watch(person, trained["a0"], seconds[0])
        watch(person, trained["b0"], seconds[1])
    assert share("a", feed_titles(owner, 10)) > share("a", feed_titles(stranger, 10))


@pytest.mark.parametrize("signal", ["dislike", "not-interested"])
def test_saying_no_pushes_similar_videos_down_at_once(trained, stranger, signal):
    before = feed_titles(stranger, 30)
    target = trained[before[0]]
    if signal == "dislike":
        stranger.vote(target, "dislike")
    else:
        reply = stranger.put(f"/api/v1/videos/{target.public_id}/not-interested").json()
        assert (reply["not_interested"], reply["dislikes"]) == (True, 0)
    assert share(before[0][0], feed_titles(stranger, 30)) < share(before[0][0], before) / 2
    assert before[0] not in {card["title"] for card in scroll(stranger, 50)}


def test_not_interested_can_be_taken_back(stranger):
    url = f"/api/v1/videos/{make_video('only').public_id}/not-interested"
    stranger.put(url)
    assert feed_titles(stranger) == []
    stranger.delete(url)
    assert feed_titles(stranger) == ["only"]


def test_a_hidden_creator_leaves_the_feed_until_unhidden(owner, visitor):
    make_video("theirs", owner=owner), make_video("other")
    assert visitor.put("/api/v1/creators/owner/hidden").json()["hidden"] is True
    assert feed_titles(visitor) == ["other"]
    assert b"@owner" in visitor.get("/hidden-creators").content
    visitor.delete("/api/v1/creators/owner/hidden")
    assert sorted(feed_titles(visitor)) == ["other", "theirs"]
    assert visitor.put("/api/v1/creators/nobody/hidden").status_code == 404


def test_followed_creators_get_places_on_the_page(trained, owner, stranger):
    make_video("followed", owner=owner, published_at=clock.as_datetime(START))
    assert "followed" not in feed_titles(stranger, 10)
    assert stranger.put("/api/v1/creators/owner/follow").json()["following"] is True
    sources = {card["title"]: card["why"]["source"] for card in cards(stranger, 10)}
    assert sources["followed"] == "following"
    stranger.delete("/api/v1/creators/owner/follow")
    assert "followed" not in feed_titles(stranger, 10)
    assert owner.put("/api/v1/creators/owner/follow").status_code == 400


@pytest.mark.parametrize(
    ("seed", "alike"),
    [
        ({"title": "家常红烧肉的做法"}, {"title": "红烧肉盖饭"}),
        ({"title": "Crème brûlée at home"}, {"title": "The best CREME BRULEE"}),
        ({"title": "One", "tags": ["طبخ"]}, {"title": "Two", "tags": ["طبخ"]}),
    ],
)
def test_a_video_without_feedback_has_neighbours_by_title_and_tags(videos, stranger, seed, alike):
    first = make_video(**seed)
    make_video(**alike, published_at=clock.as_datetime(START))
    assert titles(stranger.get(f"/api/v1/videos/{first.public_id}/similar")) == [alike["title"]]
    watch(stranger, first, 20)
    (related,) = [card for card in cards(stranger, 5) if card["why"]["source"] == "related"]
    assert (related["title"], related["why"]["video"]) == (alike["title"], first.public_id)


def test_a_word_in_every_title_makes_no_neighbours(visitor):
    made = [make_video(f"Video {number}") for number in range(12)]
    assert titles(visitor.get(f"/api/v1/videos/{made[0].public_id}/similar")) == []


def test_new_videos_share_a_tenth_of_the_feed_evenly_and_not_for_ever(
    trained, visitor, monkeypatch
):
    monkeypatch.setattr(trials, "MOST_SHOWINGS", 4)
    for number in range(3):
        make_video(f"new{number}", owner=Person(f"creator{number}"))
    pages = [[t for t in feed_titles(visitor, 20) if t.startswith("new")] for _ in range(7)]
    assert [len(page) for page in pages] == [2] * 6 + [0]
    assert Counter(title for page in pages for title in page) == dict.fromkeys(
        ["new0", "new1", "new2"], 4
    )


def test_uploading_many_videos_does_not_crowd_out_another_creator(
    trained, owner, stranger, visitor
):
    make_video("modest", owner=stranger)
    for number in range(30):
        make_video(f"flood{number}", owner=owner)
    assert any("modest" in feed_titles(visitor, 40) for _ in range(2))


def test_a_scroll_offers_everything_unseen_once_and_then_older_videos(trained, stranger):
    make_video("mine", owner=stranger)
    stranger.vote(trained["d0"], "dislike")
    for title in ("a0", "a1", "a2"):
        watch(stranger, trained[title], 20)
    found = scroll(stranger, 7)
    assert sorted(card["title"] for card in found[:-3]) == sorted(
        trained.keys() - {"a0", "a1", "a2", "d0"}
    )
    assert [(card["title"], card["why"]["source"]) for card in found[-3:]] == [
        (title, "again") for title in ("a0", "a1", "a2")
    ]


def test_a_video_taken_down_after_lists_were_cached_is_gone_and_the_page_is_full(trained, visitor):
    watch(visitor, trained["a0"], 20)
    gone = feed_titles(visitor, 60)
    Video.objects.filter(imported_name__in=gone).update(privacy=Privacy.PRIVATE)
    page = feed_titles(visitor, 15)
    assert len(page) == 15
    assert not set(page) & set(gone)


def test_no_creator_comes_twice_running_while_there_is_a_choice(trained, stranger):
    for topic in worlds.TOPICS:
        Video.objects.filter(imported_name__startswith=topic).update(owner=Person(topic).user)
    watch(stranger, trained["a0"], 20)
    creators = [card["creator"]["username"] for card in scroll(stranger, 5)][:30]
    assert creators.count("a") == 15
    assert all(first != second for first, second in pairwise(creators))


def test_an_old_logs_trends_survive_a_few_new_plays(visitor, stranger):
    for name in ("faded", "hit", "other"):
        make_video(name, imported_name=name, published_at=clock.as_datetime(START))
    day = 24 * 60 * MINUTE
    worlds.load(event(f"u{n}", "faded", Action.PLAY, START + n * 9 * MINUTE) for n in range(320))
    worlds.load(
        event(f"u{n}", "hit", Action.PLAY, START + 9 * day + n * 9 * MINUTE) for n in range(300)
    )
    for _ in range(5):
        stranger.play(Video.objects.get(imported_name="other"))
    assert feed_titles(visitor) == ["hit", "faded", "other"]


def test_without_redis_the_feed_answers_pages_and_feedback_is_stored(trained, stranger, redis_down):
    with redis_down():
        stranger.like(trained["b0"])
        found = [card["title"] for card in scroll(stranger, 30)]
    assert Reaction.objects.get(viewer=stranger.viewer).vote == 1
    assert share("b", found[:8]) == 1
    assert sorted(found) == sorted(trained)


def test_a_page_takes_as_many_queries_whatever_the_historys_length(trained, owner, stranger):
    def queries(person):
        feed_titles(person)
        with CaptureQueriesContext(connection) as captured:
            feed_titles(person)
        return len(captured)

    owner.play(trained["a0"])
    worlds.load(event("stranger", "a0", Action.PLAY, START + n) for n in range(3000))
    assert queries(stranger) == queries(owner)


def test_impressions_are_written_by_the_worker_with_their_source_and_model(trained, stranger):
    first = stranger.get("/api/v1/feed?limit=3").json()
    shown = first["results"] + cards(stranger, url=first["next"])
    assert not Impression.objects.exists()
    tasks.store_impressions()
    columns = ("viewer", "video", "position", "source", "run")
    assert list(Impression.objects.order_by("pk").values_list(*columns)) == [
        (stranger.viewer.pk, trained[card["title"]].pk, place, "trending", in_service().run)
        for place, card in enumerate(shown)
    ]


def test_impressions_are_kept_for_a_bounded_time_and_number(empty_site, monkeypatch):
    ages = [impressions.KEPT_FOR + 1, 0, 0, 0]
    for place, age in enumerate(ages):
        Impression.objects.create(at=clock.now() - age, video=1, position=place, source="lfm")
    impressions.prune()
    assert sorted(Impression.objects.values_list("position", flat=True)) == [1, 2, 3]
    monkeypatch.setattr(impressions, "MOST_KEPT", 2)
    impressions.prune()
    assert sorted(Impression.objects.values_list("position", flat=True)) == [2, 3]


@given(st.frozensets(st.integers(1, 2**31 - 1), max_size=300), st.integers(0, 2**60))
def test_a_cursor_carries_the_scroll(served, at):
    assert Scroll.from_cursor(Scroll(served, at, 7).cursor()) == Scroll(served, at, 7)


@pytest.mark.parametrize(
    "cursor", ["x", "A" * 40, "é", "AAAAAAAAAAAAAAAAAAAAAHicY2RhAAMAACwABg:forged"]
)
def test_a_damaged_cursor_is_refused(visitor, cursor):
    assert visitor.get("/api/v1/feed", {"cursor": cursor}).status_code == 400
    assert visitor.get("/", {"cursor": cursor}).status_code == 400


def test_a_web_process_imports_no_training_library():
    code = "import sys, clipwell.wsgi; print({'numba', 'scipy', 'jax'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_long_history_still_gets_ranked_candidates(empty_site, stranger):
    names = list(worlds.catalogue(per_topic=130))
    worlds.load(worlds.tasteful_events(names, each=60, viewers=60))
    watched = [name for name in names if int(name[1:]) >= 10]
    worlds.load(event("stranger", name, Action.PLAY, START + n) for n, name in enumerate(watched))
    retrain(only=["lfm", "itemcf"])
    older = Video.objects.filter(pk__in=store.read(stranger.viewer.pk).older.tolist())
    assert set(older.values_list("imported_name", flat=True)) == set(watched[:-100])
    assert not set(feed_titles(stranger, 40)) & set(watched)
