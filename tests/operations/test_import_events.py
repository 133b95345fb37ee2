import random
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import DatabaseError
from rest_framework.test import APIClient

from accounts.models import User, Viewer
from engagement.models import Play, Reaction, Vote
from operations.imports import log
from operations.imports.events import import_events
from operations.imports.readers import read_events
from tests.cast import make_video, titles
from videos.models import Revision, Video

T = 1_700_000_000
BOTH_WAYS = pytest.mark.parametrize("way", [[], ["--live"]], ids=["bulk", "live"])


@pytest.fixture
def write(tmp_path, empty_site):
    def write(rows, name="events.csv", header="user,video,action,time"):
        (tmp_path / name).write_text("\n".join([header, *rows]).lstrip() + "\n", encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def clips(empty_site):
    """Imported videos that are there already, which spares a test making the stand-in clip."""
    return [make_video(name, imported_name=name) for name in "abcd"]


def run(*arguments):
    output = StringIO()
    call_command(*map(str, arguments), stdout=output)
    return output.getvalue()


def load(path, *options):
    return run("import_events", path, "--create-missing", *options)


def feedback():
    """All that an import stores, under imported names."""
    cell = "viewer__imported_name", "video__imported_name"
    reaction = "vote", "voted_at", "favorite", "favorited_at", "at"
    return (
        set(Play.objects.values_list(*cell, "at", "watched", "duration")),
        set(Reaction.objects.values_list(*cell, *reaction)),
        set(Video.objects.values_list("imported_name", "plays", "likes", "dislikes", "favorites")),
    )


def assert_nothing_is_stored():
    for model in (User, Viewer, Video, Play, Reaction):
        assert not model.objects.exists(), model


def test_a_log_makes_accounts_stand_ins_and_feedback(write, visitor):
    rows = [f"u1,v1,play,{T + 9},3.5,10", f"u1,v1,like,{T + 9},,", f"u2,v1,favorite,{T},,"]
    output = load(write(rows, header="user,video,action,time,watched,duration"))

    assert "3 events: 1 new plays, 2 new or changed reactions, 2 new accounts, 1 new" in output
    plays, _, counts = feedback()
    assert plays == {("u1", "v1", (T + 9) * 10**6, 3.5, 10)}
    assert counts == {("v1", 1, 1, 0, 1)}
    assert not any(user.has_usable_password() for user in User.objects.all())
    assert Video.objects.get().published_at.timestamp() == T
    [video] = visitor.get("/api/v1/videos").json()["results"]
    assert (video["title"], video["creator"]) == ("Video v1", None)
    assert b"ftyp" in visitor.get(video["video_url"]).getvalue()


@BOTH_WAYS
def test_a_repeated_row_or_import_adds_nothing(write, clips, way):
    path = write([f"u,a,{action},{T}" for action in ("play", "play", "like", "like", "favorite")])
    load(path, *way)
    first = feedback()

    assert "0 new plays, 0 new or changed reactions, 0 new accounts" in load(path, *way)
    assert feedback() == first
    assert ("a", 1, 1, 0, 1) in first[2]


def test_bulk_and_live_store_the_same(write, clips, monkeypatch):
    monkeypatch.setattr(log, "EVENTS_PER_BATCH", 40)
    pick = random.Random(0).choice
    actions = ["play", "like", "dislike", "favorite"]
    path = write(
        f"u{pick(range(5))},{pick('abcd')},{pick(actions)},{T + pick(range(6))}" for _ in range(150)
    )
    load(path)
    in_bulk = feedback()
    Play.objects.all().delete()
    Reaction.objects.all().delete()
    Video.objects.update(plays=0, likes=0, dislikes=0, favorites=0)

    load(path, "--live")

    assert all(in_bulk)
    assert feedback() == in_bulk


@BOTH_WAYS
def test_the_later_reaction_wins_whatever_the_order_of_rows(write, clips, way):
    rows = [f"u,a,like,{T + 1}", f"u,a,dislike,{T}", f"u,b,like,{T}", f"u,b,dislike,{T + 1}"]
    load(write(rows), *way)
    votes = dict(Reaction.objects.values_list("video__imported_name", "vote"))
    assert votes == {"a": Vote.LIKE, "b": Vote.DISLIKE}


@BOTH_WAYS
def test_an_old_log_does_not_bring_back_what_was_undone_on_the_site(write, stranger, way):
    video = make_video()
    path = write(f"stranger,{video.public_id},{action},{T}" for action in ("like", "favorite"))
    run("import_events", path, *way)
    assert Video.objects.values_list("likes", "favorites").get() == (1, 1)
    stranger.vote(video, None)
    stranger.delete(f"/api/v1/videos/{video.public_id}/favorite")

    run("import_events", path, *way)

    assert Video.objects.values_list("likes", "favorites").get() == (0, 0)


def test_names_that_differ_by_case_accent_or_emoji_stay_apart(write):
    names = ["cafe", "Cafe", "café", "🍜", "🍣", "007", "7", "x" * 150]
    path = write(f"{name},{name},favorite,{T}" for name in names)
    load(path)

    assert "0 new accounts, 0 new videos" in load(path)
    for name in names:
        client = APIClient(headers={"Authorization": f"Bearer {run('token', name).strip()}"})
        assert titles(client.get("/api/v1/me/favorites")) == [f"Video {name}"]


def test_terminals_are_not_accounts_even_under_the_same_name(write, clips, stranger):
    assert "1 new terminals" in load(write([f"stranger,a,play,{T}"]), "--terminals")
    viewer = Play.objects.get().viewer
    assert (viewer.kind, viewer.user) == (Viewer.Kind.TERMINAL, None)


def test_movielens_loads_as_published_and_titles_can_follow_later(write, visitor):
    ratings = write((f"1\t{stars}\t{stars}\t{T}" for stars in range(1, 6)), "u.data", header="")
    films = write([], "u.item")
    western = "|".join("0" * 18 + "1")
    films.write_bytes(f"5|Poussière (1950)|01-Jan-1950|||{western}\n".encode("latin-1"))
    load(ratings)

    assert "Updated the details of 1 videos" in load(ratings, "--videos", films)
    assert "Updated" not in load(ratings, "--videos", films)

    assert sorted(feedback()[2]) == [
        *[("1", 1, 0, 1, 0), ("2", 1, 0, 1, 0), ("3", 1, 0, 0, 0)],
        *[("4", 1, 1, 0, 0), ("5", 1, 1, 0, 1)],
    ]
    assert titles(visitor.get("/api/v1/search?q=poussiere western")) == ["Poussière (1950)"]
    assert titles(visitor.get("/api/v1/search?q=video 5")) == []


def test_a_videos_file_does_not_rewrite_a_reviewed_upload(write, owner):
    key = make_video("Mine", owner=owner).public_id
    load(write([f"u,{key},play,{T}"]), "--videos", write([f"{key},Other"], "v.csv", "video,title"))
    assert Revision.objects.get().title == "Mine"


@BOTH_WAYS
def test_a_bad_last_row_is_named_and_nothing_is_written(write, way):
    with pytest.raises(CommandError, match=r"line 3.*not an action.*Nothing was imported"):
        load(write([f"u,a,play,{T}", f"u,a,shrug,{T}"]), *way)
    assert_nothing_is_stored()


def test_an_import_that_fails_at_its_last_step_leaves_nothing(write):
    def report(step, *_):
        if step == "Counting":
            raise DatabaseError

    events = read_events(write([f"u,a,play,{T}", f"u,a,like,{T}"]))
    with pytest.raises(DatabaseError):
        import_events(events, create_missing=True, report=report)
    assert_nothing_is_stored()


@pytest.mark.parametrize(("row", "name"), [("who,a", 'user "who"'), ("stranger,z", 'video "z"')])
def test_an_unknown_name_is_named_by_its_first_line(write, clips, stranger, row, name):
    path = write([f"stranger,a,play,{T}", f"{row},play,{T}", f"{row},like,{T}"])
    with pytest.raises(CommandError, match=f"line 3: there is no {name}.*--create-missing"):
        run("import_events", path)
    assert not Play.objects.exists()


def test_a_missing_file_is_named(empty_site, tmp_path):
    with pytest.raises(CommandError, match=r"absent\.csv"):
        load(tmp_path / "absent.csv")
