import pytest

from tests.cast import Person, make_video, titles

EVERYONE = {"owner", "moderator", "stranger", "visitor"}
INSIDERS = {"owner", "moderator"}
# A state's fields, who may open it, and whether the site offers it unasked.
STATES = {
    "public": ({}, EVERYONE, True),
    "unlisted": ({"privacy": "unlisted"}, EVERYONE, False),
    "private": ({"privacy": "private"}, INSIDERS, False),
    "in review": ({"review": "pending"}, INSIDERS, False),
    "unlisted in review": ({"review": "pending", "privacy": "unlisted"}, INSIDERS, False),
    "rejected": ({"review": "rejected"}, INSIDERS, False),
    "converting": ({"processing": "running"}, INSIDERS, False),
    "failed": ({"processing": "failed"}, INSIDERS, False),
}


@pytest.fixture
def people(owner, moderator, stranger, visitor):
    for person in (owner, moderator, stranger):
        person.force_login(person.user)
    return {"owner": owner, "moderator": moderator, "stranger": stranger, "visitor": visitor}


def change(video, fields):
    for name, value in fields.items():
        setattr(video, name, value)
    video.save(update_fields=fields)


@pytest.mark.parametrize("state", STATES)
def test_page_api_file_and_cover_open_for_the_same_people(people, state):
    fields, allowed, _ = STATES[state]
    key = make_video(owner=people["owner"], files=True, **fields).public_id
    descriptions = [f"/watch/{key}", f"/api/v1/videos/{key}", f"/api/v1/videos/{key}/similar"]
    files = [f"/media/{key}/video.mp4", f"/media/{key}/cover.jpg"]

    for name, person in people.items():
        for url in descriptions + files:
            exists = url in descriptions or "processing" not in fields
            expected = 200 if name in allowed and exists else 404
            assert person.get(url).status_code == expected, (name, url)


@pytest.mark.parametrize("state", STATES)
def test_every_list_offers_a_video_only_while_it_is_public(people, state):
    fields, _, offered = STATES[state]
    video, other = make_video("Quokka", owner=people["owner"]), make_video("Other")
    Person("fan").like(video, other)
    people["stranger"].like(other)  # splices the video into a cached list
    change(video, fields)

    api = ["videos", "search?q=quokka", "feed", f"videos/{other.public_id}/similar"]
    pages = ["/", "/latest", "/search?q=quokka", f"/watch/{other.public_id}"]
    for name, person in people.items():
        for url in [f"/api/v1/{path}" for path in api] + pages:
            own_feed = name == "owner" and url in ("/", "/api/v1/feed")
            response = person.get(url)
            assert response.status_code == 200
            assert (video.public_id in response.text) == (offered and not own_feed), (name, url)


def test_an_unreviewed_video_takes_no_feedback_from_anyone(owner, moderator, stranger):
    video = make_video(owner=owner, review="pending")
    for person in (owner, moderator, stranger):
        replies = person.play(video), person.vote(video, "like"), person.favorite(video)
        assert [reply.status_code for reply in replies] == [404] * 3


def test_a_hidden_video_answers_exactly_like_one_that_never_was(stranger):
    hidden = stranger.get(f"/api/v1/videos/{make_video(review='pending').public_id}")
    missing = stranger.get("/api/v1/videos/nosuchvideo")
    assert (hidden.status_code, hidden.content) == (missing.status_code, missing.content)


def test_my_videos_holds_every_state_of_mine_and_nobody_elses(owner, stranger):
    for state, (fields, *_) in STATES.items():
        make_video(state, owner=owner, **fields)
    assert titles(owner.get("/api/v1/me/videos")) == list(reversed(STATES))
    assert titles(stranger.get("/api/v1/me/videos")) == []


def test_markup_in_what_people_write_stays_text_on_every_page(people):
    markup = '"><script>alert(1)</script>'
    owner, moderator = people["owner"], people["moderator"]
    owner.patch("/api/v1/me", {"display_name": markup}, format="json")
    details = {"owner": owner, "description": markup, "tags": [markup], "reason": markup}
    video = make_video(markup, **details)
    make_video(markup, review="pending", **details)
    moderator.favorite(video)

    pages = ["/latest", f"/search?q={markup}", f"/watch/{video.public_id}", "/favorites", "/review"]
    replies = [moderator.get(url) for url in pages]
    for reply in [*replies, owner.get("/my-videos"), people["visitor"].get("/")]:
        assert "&lt;script&gt;alert" in reply.text
        assert "<script>alert" not in reply.text
