import json

from django.db import transaction
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from operations.imports.stand_ins import create_stand_ins
from tests.cast import make_video, titles
from videos.models import Video

LISTS = ["videos", "search?q=video", "me/videos", "me/favorites", "review"]


def follow(client, url):
    """The ids on this page and on all that follow it."""
    ids = []
    while url:
        page = client.get(url).json()
        ids += [video["id"] for video in page["results"]]
        url = page["next"]
    return ids


def get_with_cursor(client, path, cursor):
    path, _, query = path.partition("?q=")
    return client.get(f"/api/v1/{path}", {"q": query, "cursor": cursor})


def test_paging_goes_past_a_thousand_videos_without_gaps_or_repeats(visitor):
    with transaction.atomic():
        # Seven share each moment, so that pages end in the middle of a tie.
        create_stand_ins({str(number): 10**15 + number // 7 for number in range(1050)}, {})
    videos = Video.objects.values_list("public_id", flat=True)

    latest = follow(visitor, "/api/v1/videos?limit=100")
    assert latest == list(videos.order_by("-published_at", "-pk"))
    assert follow(visitor, "/api/v1/search?q=video&limit=100") == list(videos.order_by("-pk"))
    assert sorted(follow(visitor, "/api/v1/feed?limit=100")) == sorted(latest)
    assert len(titles(visitor.get("/api/v1/videos?limit=5000"))) == 100


def test_every_list_can_be_read_one_video_at_a_time(moderator):
    now = timezone.now()
    for _ in range(3):
        moderator.favorite(make_video(owner=moderator, published_at=now, created_at=now))
        make_video(review="pending", created_at=now)
    for path in LISTS:
        ids = follow(moderator, f"/api/v1/{path}{'&' if '?' in path else '?'}limit=1")
        assert len(ids) == len(set(ids)) == 3, path


def test_a_video_published_between_two_pages_shifts_nothing(visitor):
    for title in "abcd":
        make_video(title)
    first = visitor.get("/api/v1/videos?limit=2")
    make_video("new")
    assert titles(first) + titles(visitor.get(first.json()["next"])) == list("dcba")


def test_a_cursor_that_the_site_did_not_give_out_is_refused(moderator):
    shapes = [None, 5, [], [1, 2, 3], [None, None], ["x", "y"], [[], {}], [{"a": 1}, 1]]
    encoded = [urlsafe_base64_encode(json.dumps(shape).encode()) for shape in shapes]
    for cursor in ["x", "%%%é", *encoded]:
        for path in LISTS:
            response = get_with_cursor(moderator, path, cursor)
            assert response.status_code == 400, (path, cursor)
            assert list(response.json()["fields"]) == ["cursor"]
        assert moderator.get("/latest", {"cursor": cursor}).status_code == 400


def test_a_cursor_with_values_out_of_range_is_no_server_error(moderator):
    make_video()
    for shape in [["0001-01-01T00:00:00+14:00", 1], [1e300, 1e300], [2**64 - 1, -(2**63)]]:
        cursor = urlsafe_base64_encode(json.dumps(shape).encode())
        for path in LISTS:
            assert get_with_cursor(moderator, path, cursor).status_code in (200, 400)


def test_a_limit_must_be_a_whole_number_above_zero(visitor):
    for limit in ["0", "-1", "ten", "1.5"]:
        response = visitor.get("/api/v1/videos", {"limit": limit})
        assert (response.status_code, list(response.json()["fields"])) == (400, ["limit"])
