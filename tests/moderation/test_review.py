import pytest

from moderation.models import Decision
from tests.cast import Person, make_video, titles
from tests.together import together
from videos.models import Review, Video


@pytest.fixture
def video(owner):
    return make_video("Heron", owner=owner, review="pending", published_at=None)


def decide(person, video, verdict, **more):
    decision = {"verdict": verdict, "revision": 1} | more
    return person.post(f"/api/v1/review/{video.public_id}", decision, format="json")


def assert_undecided():
    assert set(Video.objects.values_list("review", flat=True)) == {Review.PENDING}
    assert not Decision.objects.exists()


def test_the_queue_holds_converted_undecided_videos_oldest_first(moderator, video):
    make_video("Later", review="pending")
    make_video("Converting", review="pending", processing="running")
    make_video("Rejected", review="rejected")
    make_video("Published")
    assert titles(moderator.get("/api/v1/review")) == ["Heron", "Later"]


def test_approval_publishes_the_video_and_is_recorded(moderator, owner, visitor, video):
    assert titles(visitor.get("/api/v1/search?q=heron")) == []

    reply = decide(moderator, video, "approve").json()

    assert (reply["status"], reply["creator"]["username"]) == ("published", "owner")
    assert reply["published_at"]
    for path in ("search?q=heron", "videos", "feed"):
        assert titles(visitor.get(f"/api/v1/{path}")) == ["Heron"]
    assert titles(moderator.get("/api/v1/review")) == []
    record = Decision.objects.values_list("verdict", "moderator", "uploader", "revision").get()
    assert record == ("approve", moderator.user.pk, owner.user.pk, video.revision_id)


def test_the_uploader_reads_why_a_video_was_rejected(moderator, owner, video):
    decide(moderator, video, "reject", reason="Too dark to see")

    [mine] = owner.get("/api/v1/me/videos").json()["results"]
    assert (mine["status"], mine["reason"]) == ("rejected", "Too dark to see")


def test_a_note_written_with_an_approval_is_not_shown_to_viewers(moderator, visitor, video):
    decide(moderator, video, "approve", reason="Borderline")
    assert visitor.get(f"/api/v1/videos/{video.public_id}").json()["reason"] == ""


def test_a_rejection_needs_a_reason(moderator, video):
    response = decide(moderator, video, "reject", reason="  ")
    assert (response.status_code, list(response.json()["fields"])) == (400, ["reason"])
    assert_undecided()


def test_a_verdict_that_is_not_one_of_the_two_words_decides_nothing(moderator, video):
    for verdict in ["false", False, True, "no", "", None, 1]:
        assert decide(moderator, video, verdict, reason="No").status_code == 400
    assert_undecided()


def test_only_moderators_review(owner, stranger, visitor, video):
    for person, status in [(owner, 403), (stranger, 403), (visitor, 401)]:
        assert person.get("/api/v1/review").status_code == status
        assert decide(person, video, "approve").status_code == status
    owner.force_login(owner.user)
    assert owner.get("/review").status_code == 403
    assert_undecided()


def test_what_a_moderator_cannot_have_watched_cannot_be_approved(moderator, video):
    converting = make_video(review="pending", processing="running")
    assert decide(moderator, converting, "approve").status_code == 409
    for revision in (2, 10**19):
        assert decide(moderator, video, "approve", revision=revision).status_code == 404
    assert_undecided()


def test_of_moderators_who_decide_together_exactly_one_succeeds(video):
    verdicts = ["approve", "reject"] * 4
    cases = [(Person(f"moderator{n}", is_moderator=True), verdicts[n]) for n in range(8)]

    statuses = together(
        lambda case: decide(case[0], video, case[1], reason="No").status_code, cases
    )

    assert sorted(statuses) == [200] + [409] * 7
    winner = verdicts[statuses.index(200)]
    assert Decision.objects.get().verdict == winner
    assert Video.objects.get().review == {"approve": "approved", "reject": "rejected"}[winner]


def test_deleting_a_rejected_video_does_not_erase_the_record(moderator, owner, video):
    decide(moderator, video, "reject", reason="Spam")
    assert owner.delete(f"/api/v1/videos/{video.public_id}").status_code == 204
    record = Decision.objects.values_list("title", "uploader", "reason").get()
    assert record == ("Heron", owner.user.pk, "Spam")
