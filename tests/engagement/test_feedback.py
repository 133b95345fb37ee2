import pytest
from rest_framework.test import APIClient

from accounts.models import Viewer
from engagement.models import Play, Reaction
from tests.cast import Person, make_video, titles
from tests.together import together
from videos.models import Video


@pytest.fixture
def video(empty_site):
    return make_video()


def counts(video):
    """Plays, likes, dislikes and favorites, as anyone reads them."""
    shown = APIClient().get(f"/api/v1/videos/{video.public_id}").json()
    return shown["plays"], shown["likes"], shown["dislikes"], shown["favorites"]


def report(client, video, play, watched):
    url = f"/api/v1/videos/{video.public_id}/plays/{play.json()['id']}"
    return client.put(url, {"watched": watched}, format="json").status_code


def test_one_vote_stands_at_a_time_and_saying_it_twice_changes_nothing(stranger, video):
    for vote, likes, dislikes in [("like", 1, 0), ("dislike", 0, 1), (None, 0, 0)]:
        for _ in range(2):
            reply = stranger.vote(video, vote).json()
            assert (reply["vote"], reply["likes"], reply["dislikes"]) == (vote, likes, dislikes)
            assert counts(video) == (0, likes, dislikes, 0)
    assert Reaction.objects.get().vote == 0


def test_a_favorite_is_reversible_and_leaves_the_vote_alone(stranger, video):
    stranger.like(video)
    for _ in range(2):
        assert stranger.favorite(video).json()["favorite"] is True
        assert counts(video) == (0, 1, 0, 1)
    for _ in range(2):
        reply = stranger.delete(f"/api/v1/videos/{video.public_id}/favorite").json()
        assert (reply["favorite"], reply["vote"]) == (False, "like")
        assert counts(video) == (0, 1, 0, 0)


def test_ninety_users_eight_at_a_time_are_all_counted(video):
    def watch_and_react(person):
        replies = person.play(video), person.vote(video, "like"), person.favorite(video)
        return [reply.status_code for reply in replies]

    statuses = together(watch_and_react, [Person(f"fan{number}") for number in range(90)])

    assert statuses == [[201, 200, 200]] * 90
    assert counts(video) == (90, 90, 0, 90)
    assert Play.objects.count() == Reaction.objects.filter(vote=1, favorite=True).count() == 90


def test_one_user_clicking_in_many_tabs_has_one_vote(stranger, video):
    statuses = together(
        lambda vote: stranger.vote(video, vote).status_code, ["like", "dislike"] * 12
    )
    assert set(statuses) == {200}
    assert counts(video) == {1: (0, 1, 0, 0), -1: (0, 0, 1, 0)}[Reaction.objects.get().vote]


def test_a_like_is_stored_while_redis_is_down(stranger, video, redis_down):
    with redis_down():
        stranger.like(video)
    assert counts(video) == (0, 1, 0, 0)


def test_each_viewing_is_a_row_with_its_watch_time_and_the_videos_own_duration(stranger, video):
    stranger.play(video, watched=4.5, duration=999)
    stranger.play(video)
    stored = Play.objects.order_by("at").values_list("viewer", "watched", "duration")
    assert list(stored) == [(stranger.viewer.pk, 4.5, 20), (stranger.viewer.pk, None, 20)]
    assert counts(video) == (2, 0, 0, 0)


def test_watch_time_rises_with_reports_and_never_falls(stranger, video):
    play = stranger.play(video)
    for watched, stored in [(3, 3), (45, 45), (10, 45)]:
        assert report(stranger, video, play, watched) == 204
        assert Play.objects.get().watched == stored
    assert counts(video) == (1, 0, 0, 0)


def test_an_impossible_watch_time_is_refused(stranger, video):
    for watched in [-1, 10**9, "nan", "inf", "long", [1]]:
        assert stranger.play(video, watched=watched).status_code == 400, watched
    assert not Play.objects.exists()


def test_nobody_else_can_report_on_a_viewing(stranger, owner, visitor, video):
    play = stranger.play(video, watched=1)
    assert [report(other, video, play, 9) for other in (owner, visitor)] == [404, 404]
    assert Play.objects.get().watched == 1


def test_a_visitor_becomes_one_viewer_by_playing_and_not_by_looking(visitor, video):
    for url in ("/", "/api/v1/feed", f"/watch/{video.public_id}"):
        visitor.get(url)
    assert not Viewer.objects.exists()

    plays = [visitor.post(f"/api/v1/videos/{video.public_id}/plays") for _ in range(2)]

    assert report(visitor, video, plays[0], 7) == 204
    assert Viewer.objects.get().kind == Viewer.Kind.VISITOR
    assert list(Play.objects.order_by("at").values_list("watched", flat=True)) == [7, None]


def test_a_visitor_must_log_in_to_react(visitor, video):
    url = f"/api/v1/videos/{video.public_id}"
    assert visitor.put(f"{url}/vote", {"vote": "like"}, format="json").status_code == 401
    assert visitor.put(f"{url}/favorite").status_code == 401
    assert not Reaction.objects.exists()


def test_favorites_are_my_own_latest_first_and_only_what_i_may_still_see(stranger, owner):
    videos = {title: make_video(title) for title in ["b", "a", "undone", "hidden", "liked"]}
    for title in ["a", "undone", "hidden", "b"]:
        stranger.favorite(videos[title])
    stranger.like(videos["liked"], videos["a"])
    owner.favorite(videos["liked"])
    owner.favorite(videos["a"])
    stranger.delete(f"/api/v1/videos/{videos['undone'].public_id}/favorite")
    Video.objects.filter(pk=videos["hidden"].pk).update(privacy="private")

    assert titles(stranger.get("/api/v1/me/favorites")) == ["b", "a"]
