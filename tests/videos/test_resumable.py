import os

import pytest
from django.utils import timezone

from tests.together import together
from tests.uploading import stored_files, take_queued_transcodes, tus
from videos import resumable
from videos.models import Upload, Video
from videos.tasks import expire_uploads


def begin(person, length):
    response = tus(person, "POST", Upload_Length=length)
    assert response.status_code == 201, response.content
    return response["Location"]


def send(person, url, offset, content):
    return tus(person, "PATCH", url, content, Upload_Offset=offset)


def submit(person, url, **details):
    return person.post("/api/v1/videos", {"title": "Parts", "upload": url.split("/")[-1]} | details)


@pytest.fixture
def whole(owner, film):
    content = film.read_bytes()
    url = begin(owner, len(content))
    assert send(owner, url, 0, content).status_code == 204
    return url


def test_parts_become_one_video_however_often_it_is_asked_for(owner, film, monkeypatch):
    monkeypatch.setattr(resumable, "PART_BYTES", 700)
    content = film.read_bytes()
    url = begin(owner, len(content))
    assert send(owner, url, 0, content[:1000])["Upload-Offset"] == "1000"
    assert "not arrived" in submit(owner, url).json()["detail"]
    assert tus(owner, "HEAD", url)["Upload-Offset"] == "1000"
    send(owner, url, 1000, content[1000:])

    replies = [*together(lambda _: submit(owner, url), range(3)), submit(owner, url)]

    video = Video.objects.get()
    assert {reply.json()["id"] for reply in replies} == {video.public_id}
    assert video.original.read() == content
    assert (stored_files(), take_queued_transcodes()) == (["original.mp4"], [video.pk])


def test_a_mistake_in_the_details_does_not_lose_the_file(owner, whole):
    assert submit(owner, whole, tags="x" * 51).status_code == 400
    assert submit(owner, whole).status_code == 201


def test_of_requests_for_one_offset_only_one_is_kept(owner):
    url = begin(owner, 8)
    statuses = together(lambda n: send(owner, url, 0, bytes([n]) * 4).status_code, range(4))
    assert sorted(statuses) == [204, 409, 409, 409]
    assert (Upload.objects.get().offset, stored_files()) == (4, ["0"])


def test_requests_outside_the_protocol_change_nothing(owner):
    url = begin(owner, 4)
    as_json = {"headers": {"Tus-Resumable": "1.0.0", "Upload-Offset": "0"}, "format": "json"}
    for response, status in [
        (send(owner, url, 1, b"x"), 409),
        (send(owner, url, 0, b"12345"), 413),
        (send(owner, url, "-1", b"x"), 400),
        (owner.patch(url, {}, **as_json), 415),
        (tus(owner, "HEAD", url, Tus_Resumable="0.2"), 412),
        (tus(owner, "POST"), 400),
        (tus(owner, "POST", Upload_Length=0), 400),
        (tus(owner, "POST", Upload_Length=1, Upload_Metadata="x" * 5000), 400),
    ]:
        assert (response.status_code, response["Tus-Resumable"]) == (status, "1.0.0")
    assert (Upload.objects.get().offset, stored_files()) == (0, [])


def test_an_upload_is_its_owners_alone(whole, moderator, visitor):
    for method in ("HEAD", "PATCH", "DELETE"):
        assert [tus(who, method, whole).status_code for who in (moderator, visitor)] == [404, 401]
    assert submit(moderator, whole).status_code == 400
    assert not Video.objects.exists()


def test_the_limit_and_the_quota_refuse_before_a_byte_is_sent(owner, visitor, settings):
    settings.MAX_VIDEO_BYTES, settings.USER_QUOTA_BYTES = 100, 200
    assert visitor.options("/api/v1/uploads")["Tus-Max-Size"] == "100"
    assert "larger than the limit" in tus(owner, "POST", Upload_Length=101).json()["detail"]
    replies = together(lambda _: tus(owner, "POST", Upload_Length=100), range(4))
    replies.sort(key=lambda reply: reply.status_code)
    assert [reply.status_code for reply in replies] == [201, 201, 413, 413]
    assert tus(owner, "DELETE", replies[0]["Location"]).status_code == 204
    begin(owner, 100)


def test_what_a_killed_process_left_is_cleared_after_a_day(empty_site, settings):
    old, new = (settings.DATA_DIR / "tmp" / name for name in ("old", "new"))
    old.touch()
    new.touch()
    os.utime(old, (0, 0))
    expire_uploads()
    assert stored_files() == ["new"]
    new.unlink()


def test_an_abandoned_upload_expires_with_its_parts(owner, whole):
    expire_uploads()
    assert stored_files() == ["0"]
    Upload.objects.update(expires_at=timezone.now())
    assert tus(owner, "HEAD", whole).status_code == 404
    assert "expired" in submit(owner, whole).json()["detail"]
    expire_uploads()
    assert (stored_files(), Upload.objects.count()) == ([], 0)
