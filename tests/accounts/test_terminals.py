import csv
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone
from rest_framework.test import APIClient

from accounts.models import Pairing, Terminal, User, Viewer
from engagement.models import Play
from operations.imports.readers import Action
from tests.cast import Client, make_video, titles
from tests.recommender import worlds
from videos.models import Privacy

MINE = "/api/v1/me/terminals"


def start():
    return APIClient().post("/api/v1/pairings").json()


def confirm(person, code):
    return person.post(MINE, {"code": code, "name": "Den"}, format="json")


def collect(pairing):
    return APIClient().post("/api/v1/pairings/token", pairing, format="json")


@pytest.fixture
def tv(owner):
    pairing = start()
    address = f"{MINE}/{confirm(owner, pairing['code']).json()['id']}"
    client = Client(collect(pairing).json()["token"])
    client.address = address
    return client


def test_a_code_pairs_once_however_it_is_typed(owner, stranger):
    pairing = start()
    assert pairing["qr_code"].startswith("data:image/svg+xml")
    assert collect(pairing).json() == {"token": None}
    assert confirm(owner, " " + pairing["code"].lower().replace("-", " ")).status_code == 201
    assert confirm(stranger, pairing["code"]).status_code == 400
    assert Client(collect(pairing).json()["token"]).get("/api/v1/tv/rows").status_code == 200
    assert collect(pairing).status_code == 410
    assert (Terminal.objects.get().owner, Pairing.objects.count()) == (owner.user, 0)


def test_an_expired_code_is_refused_and_leaves_no_terminal(owner):
    unconfirmed, uncollected = start(), start()
    confirm(owner, uncollected["code"])
    Pairing.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert "expired" in confirm(owner, unconfirmed["code"]).json()["detail"]
    assert collect(uncollected).status_code == 410
    start()
    assert (Pairing.objects.count(), Terminal.objects.count()) == (1, 0)
    assert not Viewer.objects.filter(kind="terminal").exists()


def test_guessing_codes_is_cut_off(owner):
    pairing = start()
    guesses = ["BBBB-BBBB", "é" * 8, "-", "😀"] * 5
    assert {confirm(owner, guess).status_code for guess in guesses} == {400}
    assert confirm(owner, pairing["code"]).status_code == 429
    assert collect({"device_code": pairing["code"]}).status_code == 410


def test_asking_for_codes_is_limited_whatever_address_is_claimed(visitor):
    replies = [visitor.post("/api/v1/pairings", HTTP_X_FORWARDED_FOR=f"n{n}") for n in range(121)]
    assert [reply.status_code for reply in replies[-2:]] == [201, 429]


def test_a_terminal_watches_and_reacts_as_itself(tv, owner):
    video = make_video()
    tv.like(video)
    assert (tv.play(video).status_code, tv.favorite(video).status_code) == (201, 200)
    assert Play.objects.get().viewer == Terminal.objects.get().viewer
    mine = owner.get(f"/api/v1/videos/{video.public_id}/vote").json()
    assert (mine["vote"], mine["likes"]) == (None, 1)


def test_a_terminal_cannot_touch_its_owners_account(tv, owner):
    User.objects.filter(pk=owner.user.pk).update(is_superuser=True)
    private = make_video(owner=owner, privacy=Privacy.PRIVATE, files=True)
    public = f"/api/v1/videos/{make_video(owner=owner).public_id}"
    refused = [
        *(tv.get(f"/api/v1/{path}") for path in ("me", "me/videos", "me/favorites", "review")),
        *(tv.patch("/api/v1/me"), tv.post("/api/v1/videos"), tv.delete(public)),
        *(tv.get(MINE), confirm(tv, start()["code"]), tv.delete(tv.address)),
        *(tv.delete(f"{tv.address}/history"), tv.put("/api/v1/creators/owner/follow")),
    ]
    assert {reply.status_code for reply in refused} == {403}
    assert tv.get(f"/api/v1/videos/{private.public_id}").status_code == 404
    assert tv.get(f"/media/{private.public_id}/video.mp4").status_code == 404


def test_only_the_owner_renames_resets_and_revokes(tv, owner, stranger):
    def attempts(person):
        yield person.put(tv.address, {"name": "Attic"}, format="json").status_code
        yield [terminal["name"] for terminal in person.get(MINE).json()["results"]]
        yield person.delete(f"{tv.address}/history").status_code
        yield person.delete(tv.address).status_code
        yield tv.get("/api/v1/tv/rows").status_code

    assert list(attempts(stranger)) == [404, [], 404, 404, 200]
    assert list(attempts(owner)) == [200, ["Attic"], 204, 204, 401]


def test_a_reset_erases_history_and_its_share_of_the_counts(tv, owner, stranger):
    video = make_video("seen")
    for viewer in (tv, stranger):
        viewer.play(video), viewer.like(video)
    owner.delete(f"{tv.address}/history")
    video.refresh_from_db()
    assert (video.plays, video.likes) == (1, 1)
    assert [card["why"]["source"] for card in worlds.cards(tv)] == ["trending"]


def test_a_deactivated_owners_terminals_stop(tv, owner):
    User.objects.filter(pk=owner.user.pk).update(is_active=False)
    assert tv.get("/api/v1/feed").status_code == 401


def provision(path, text, *options):
    path.write_bytes(text.encode())
    output = StringIO()
    call_command("provision_terminals", str(path), *options, stdout=output, stderr=StringIO())
    return dict(list(csv.reader(StringIO(output.getvalue())))[1:])


def test_boxes_are_provisioned_once_and_keep_their_imported_history(owner, tmp_path):
    make_video("seen", imported_name="seen"), make_video("unseen")
    worlds.load([worlds.event("box-1", "seen", Action.PLAY, worlds.START)], "terminal")
    path, text = tmp_path / "boxes.csv", "\ufeffOwner;Terminal\r\nowner;box-1\r\n\r\n;BOX-1\r\n"
    tokens = provision(path, text)
    assert list(tokens) == ["box-1", "BOX-1"]
    assert titles(Client(tokens["box-1"]).get("/api/v1/feed")) == ["unseen", "seen"]
    assert [terminal["name"] for terminal in owner.get(MINE).json()["results"]] == ["box-1"]

    assert provision(path, text) == {}
    renewed = provision(path, text, "--renew")
    statuses = [Client(t["box-1"]).get("/api/v1/feed").status_code for t in (tokens, renewed)]
    assert statuses == [401, 200]


@pytest.mark.parametrize(
    ("row", "cause"),
    [("b,nobody", 'line 3: there is no account "nobody"'), ("a,owner", "other details on line 2")],
)
def test_a_bad_row_provisions_nothing(owner, tmp_path, row, cause):
    with pytest.raises(CommandError, match=cause):
        provision(tmp_path / "boxes.csv", f"terminal,owner\na,\n{row}\n")
    assert not Terminal.objects.exists()


def test_only_the_demo_site_has_a_tv_that_needs_no_pairing(visitor):
    assert visitor.get("/tv/demo").status_code == 404
