import random

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from tests.cast import make_video
from videos.models import Video
from videos.sending import PIECE

CONTENT = random.Random(0).randbytes(2 * PIECE + 100)
SIZE = len(CONTENT)


@pytest.fixture
def url(empty_site):
    video = make_video(mp4=default_storage.save("film.mp4", ContentFile(CONTENT)))
    return f"/media/{video.public_id}/video.mp4"


def test_the_whole_file_is_served_and_says_that_it_can_be_seeked(visitor, url):
    response = visitor.get(url)
    assert response.getvalue() == CONTENT
    assert (response["Content-Type"], response["Accept-Ranges"]) == ("video/mp4", "bytes")
    assert response["X-Content-Type-Options"] == "nosniff"
    assert "private" in response["Cache-Control"]


def test_a_range_gives_exactly_its_bytes(visitor, url):
    for wanted, start, end in [
        ("0-0", 0, 1),
        ("10-19", 10, 20),
        ("7-", 7, SIZE),
        ("-5", SIZE - 5, SIZE),
        (f"-{2 * SIZE}", 0, SIZE),
        (f"{SIZE - 1}-{2 * SIZE}", SIZE - 1, SIZE),
    ]:
        response = visitor.get(url, headers={"Range": f"bytes={wanted}"})
        assert response.status_code == 206
        assert response["Content-Range"] == f"bytes {start}-{end - 1}/{SIZE}"
        assert response["Content-Length"] == str(end - start)
        assert response.getvalue() == CONTENT[start:end]


def test_a_range_past_the_end_is_refused_with_the_size(visitor, url):
    response = visitor.get(url, headers={"Range": f"bytes={SIZE}-"})
    assert (response.status_code, response["Content-Range"]) == (416, f"bytes */{SIZE}")


def test_a_range_that_cannot_be_followed_is_ignored(visitor, url):
    ranges = ["nonsense", "bytes=9-2", "bytes=a-b", "bytes=0-1,5-6", "seconds=0-1"]
    stale = {"Range": "bytes=0-1", "If-Range": '"another-file"'}
    for headers in [*({"Range": wanted} for wanted in ranges), stale]:
        response = visitor.get(url, headers=headers)
        assert (response.status_code, len(response.getvalue())) == (200, SIZE), headers


def test_a_player_is_given_one_piece_at_a_time(visitor, url):
    response = visitor.get(url, headers={"Range": "bytes=5-", "Sec-Fetch-Dest": "video"})
    assert response["Content-Range"] == f"bytes 5-{PIECE + 4}/{SIZE}"
    assert response.getvalue() == CONTENT[5 : PIECE + 5]


def test_a_cached_copy_is_confirmed_only_while_the_video_may_be_seen(visitor, url):
    head = visitor.head(url)
    assert head["Content-Length"] == str(SIZE)
    cached = {"If-None-Match": head["ETag"]}
    assert visitor.get(url, headers=cached).status_code == 304
    Video.objects.update(review="rejected")
    assert visitor.get(url, headers=cached).status_code == 404


def test_a_file_that_has_left_the_disk_is_not_found(visitor, url):
    default_storage.delete("film.mp4")
    assert visitor.get(url).status_code == 404
