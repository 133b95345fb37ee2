import pytest

from accounts.models import Viewer
from accounts.terminals.provisioning import Box, provision
from clipwell import clock
from operations.imports.readers import Action
from recommender.serving import in_service
from recommender.training.run import retrain
from tests.cast import Client, make_video
from tests.recommender import worlds
from tests.recommender.worlds import MINUTE, event

HOUR = 60 * MINUTE


@pytest.fixture
def tv(empty_site):
    return Client(provision({"tv": Box("Den", None)}, renew=False)["tv"])


def rows(tv):
    reply = tv.get("/api/v1/tv/rows?limit=6")
    assert reply.status_code == 200, reply.content
    return {row["title"]: row["videos"] for row in reply.json()["results"]}


def topics(videos):
    return {video["title"][0] for video in videos}


def test_until_terminals_have_history_they_get_the_ordinary_feed(trained, tv):
    assert in_service().capiptv is None
    assert "terminals' history" in retrain(only=["capiptv"]).message
    assert list(rows(tv)) == ["For this household"]
    tv.play(trained["b0"])
    assert topics(rows(tv)["For this household"]) == {"b"}


def test_each_taste_gets_a_row_and_the_one_of_this_hour_leads(videos, tv, monkeypatch):
    now = clock.now()
    habits = [
        event("tv", f"{topic}{day}", Action.PLAY, now - (24 * day + hours_ago) * HOUR)
        for day in range(1, 7)
        for topic, hours_ago in [("a", 0), ("b", 12)]
    ]
    worlds.load(habits, Viewer.Kind.TERMINAL)
    assert retrain().summary["capiptv"]["terminals"] == 1

    shown = rows(tv)
    assert list(shown) == ["For this household", "More topic a", "More topic b"]
    assert [topics(shown[f"More topic {topic}"]) for topic in "ab"] == [{"a"}, {"b"}]
    assert "interest" in {video["why"]["source"] for video in shown["For this household"]}
    seen = {habit[2] for habit in habits}
    assert not seen & {video["title"] for row in shown.values() for video in row}

    monkeypatch.setattr(clock, "now", lambda: now + 12 * HOUR)
    later = rows(tv)
    assert list(later)[1:] == ["More topic b", "More topic a"]
    mixed = [topics(page["For this household"][:3]) for page in (shown, later)]
    assert mixed == [{"a"}, {"b"}]

    # A new taste has its row without a retrain, and a like's five lead here as anywhere.
    worlds.load(
        [event("tv", f"c{n}", Action.PLAY, now + n) for n in range(4)], Viewer.Kind.TERMINAL
    )
    tv.like(videos["c0"])
    shown = rows(tv)
    assert topics(shown["More topic c"]) == {"c"}
    assert [video["why"]["source"] for video in shown["For this household"][:5]] == ["splice"] * 5

    # Videos that the model has never seen, and a very long history.
    make_video("unknown", imported_name="unknown")
    worlds.load(
        [event("tv", "unknown", Action.PLAY, now + HOUR + n) for n in range(10_000)],
        Viewer.Kind.TERMINAL,
    )
    assert len(rows(tv)["For this household"]) == 6


def test_continue_watching_has_what_was_left_part_of_the_way_through(tv):
    def watch(video, watched, position=None):
        play = tv.play(video).json()["id"]
        report = {"watched": watched, "position": position}
        tv.put(f"/api/v1/videos/{video.public_id}/plays/{play}", report, format="json")

    names = ("half", "sought", "skipped", "looped", "resumed", "disliked")
    videos = {name: make_video(name, duration=100) for name in names}
    watch(videos["half"], 50)
    watch(videos["sought"], 5, position=70)
    watch(videos["skipped"], 1)
    watch(videos["looped"], 130, position=30)
    watch(videos["resumed"], 50), watch(videos["resumed"], 50, position=100)
    watch(videos["disliked"], 50), tv.vote(videos["disliked"], "dislike")
    shown = rows(tv)["Continue watching"]
    assert [(video["title"], video["resume_at"]) for video in shown] == [
        ("sought", 70),
        ("half", 50),
    ]


def test_an_empty_site_has_no_rows_and_a_visitor_has_no_tv(tv, visitor):
    assert rows(tv) == {}
    assert visitor.get("/api/v1/tv/rows").status_code == 401
