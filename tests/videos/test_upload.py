import base64

import pytest
from PIL import Image

from engagement.models import Play, Reaction
from tests.cast import make_video, titles
from tests.media import colours_down, ffmpeg, make_film, make_picture, open_picture
from tests.uploading import (
    as_upload,
    stored_files,
    take_queued_transcodes,
    upload,
    upload_and_convert,
)
from videos.models import Processing, Review, Video

ORIENTATION, GPS = 0x0112, 0x8825


def assert_refused(response, field, message):
    assert response.status_code == 400, response.content
    assert message in response.json()["fields"][field][0]
    assert_nothing_is_left()


def assert_nothing_is_left():
    assert not Video.objects.exists()
    assert stored_files() == []
    assert take_queued_transcodes() == []


def test_an_upload_is_stored_queued_and_listed_for_its_owner(owner, film):
    response = upload(owner, film, title=" Two \n words ", description="About it", tags="a, b")

    video = Video.objects.get()
    assert (response.status_code, response.json()["status"]) == (201, "processing")
    assert (video.owner, video.processing, video.review) == (owner.user, "queued", "pending")
    assert (video.revision.description, video.revision.tags) == ("About it", ["a", "b"])
    assert video.original.read() == film.read_bytes()
    assert take_queued_transcodes() == [video.pk]
    assert titles(owner.get("/api/v1/me/videos")) == ["Two words"]


def test_a_visitor_cannot_upload(visitor, film):
    assert upload(visitor, film).status_code == 401
    assert_nothing_is_left()


def test_an_uploader_cannot_approve_their_upload_or_give_it_away(owner, stranger, film):
    upload(owner, film, review="approved", processing="ready", owner=stranger.user.pk)
    video = Video.objects.get()
    assert (video.owner, video.processing, video.review) == (owner.user, "queued", "pending")


@pytest.mark.parametrize(
    ("content", "message"), [(b"", "empty"), (b"Only some text\n" * 100, "not a video")]
)
def test_a_file_that_is_no_video_is_refused(owner, tmp_path, content, message):
    (path := tmp_path / "film.mp4").write_bytes(content)
    assert_refused(upload(owner, path), "file", message)


@pytest.mark.parametrize("name", ["photo.jpg", "photo.png", "photo.heic"])
def test_a_photo_is_refused(owner, tmp_path, name):
    assert_refused(upload(owner, make_picture(tmp_path / name)), "file", "a photo")


def test_sound_is_refused_even_with_album_art(owner, tmp_path):
    art = make_picture(tmp_path / "art.jpg")
    song = ffmpeg(
        f"-f lavfi -i sine=d=1 -i '{art}' -map 0 -map 1 -c:v copy -disposition:v attached_pic",
        tmp_path / "song.m4a",
    )
    assert_refused(upload(owner, song), "file", "sound but no picture")


def test_a_playlist_is_refused_though_the_film_that_it_names_is_good(owner, tmp_path):
    part = make_film(tmp_path / "part.ts")
    playlist = tmp_path / "list.m3u8"
    playlist.write_text(f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{part}\n#EXT-X-ENDLIST\n")
    assert_refused(upload(owner, playlist), "file", "not a video")


def test_a_film_that_lost_its_index_is_refused(owner, film, tmp_path):
    (half := tmp_path / "half.mp4").write_bytes(film.read_bytes()[: film.stat().st_size // 2])
    assert_refused(upload(owner, half), "file", "cut short")


def test_the_size_limit_is_exact(owner, film, settings):
    settings.MAX_VIDEO_BYTES = film.stat().st_size - 1
    assert_refused(upload(owner, film), "file", "larger than the limit")
    settings.MAX_VIDEO_BYTES += 1
    assert upload(owner, film).status_code == 201


def test_a_request_far_over_the_limit_is_refused_by_its_stated_length(owner, film, settings):
    length = str(2 * settings.MAX_VIDEO_BYTES)
    response = owner.post("/api/v1/videos", {"file": as_upload(film)}, CONTENT_LENGTH=length)
    assert response.status_code == 413
    assert "limit of 2048 MB" in response.json()["detail"]
    assert_nothing_is_left()


def test_a_quota_is_exact_and_deleting_makes_room(owner, stranger, film, settings):
    settings.USER_QUOTA_BYTES = 2 * film.stat().st_size
    first, second, third = (upload(owner, film) for _ in range(3))
    assert (second.status_code, third.status_code) == (201, 400)
    assert "Delete a video" in third.json()["fields"]["file"][0]
    assert owner.post("/api/v1/videos", {"a": "b"}, CONTENT_LENGTH=str(2**30)).status_code == 413
    assert upload(stranger, film).status_code == 201
    owner.delete(f"/api/v1/videos/{first.json()['id']}")
    assert upload(owner, film).status_code == 201


def test_too_many_files_are_refused_in_the_format_of_other_errors(owner, film):
    response = owner.post("/api/v1/videos", {"file": [as_upload(film) for _ in range(13)]})
    assert response.status_code == 400
    assert "files" in response.json()["detail"]
    assert_nothing_is_left()


def test_a_film_that_is_too_long_is_refused(owner, tmp_path, settings):
    settings.MAX_VIDEO_SECONDS = 1
    long = make_film(tmp_path / "long.mp4", seconds=3)
    assert_refused(upload(owner, long), "file", "longer than the limit")


def test_bad_details_are_refused_by_field(owner, film):
    assert_refused(owner.post("/api/v1/videos", {"title": "No file"}), "file", "No file")
    for field, value, message in [
        ("title", "  ", "blank"),
        ("title", "x" * 201, "200"),
        ("title", "a\0b", "Null"),
        ("description", "x" * 5001, "5000"),
        ("tags", ",".join(map(str, range(21))), "at most 20 tags"),
        ("tags", "x" * 51, "50 characters"),
        ("cover_time", "NaN", "valid number"),
        ("cover_time", "-1", "greater than"),
        ("privacy", "secret", "not a valid choice"),
    ]:
        assert_refused(upload(owner, film, **{field: value}), field, message)


def test_a_bad_cover_refuses_the_whole_upload(owner, film, tmp_path):
    whole = make_picture(tmp_path / "whole.png").read_bytes()
    for content, message in [(b"", "empty"), (b"<svg/>", "JPEG"), (whole[:-60], "whole")]:
        (cover := tmp_path / "cover.png").write_bytes(content)
        assert_refused(upload(owner, film, cover=cover), "cover", message)


def test_a_cover_is_served_upright_small_and_without_its_location(owner, film, tmp_path):
    exif = Image.Exif()
    exif[ORIENTATION] = 3  # upside down
    exif[GPS] = {1: "N", 2: (48.0, 51.0, 0.0)}
    photo = make_picture(tmp_path / "photo.jpg", (1200, 1920), exif=exif)

    video = upload_and_convert(owner, film, cover=photo)

    cover = open_picture(owner.get(video["cover_url"]).content)
    assert (cover.format, cover.size, colours_down(cover)) == ("JPEG", (600, 960), ("blue", "red"))
    assert not cover.getexif()
    urls = [choice.split()[0] for choice in video["cover_srcset"].split(", ")]
    sizes = [open_picture(owner.get(url).content) for url in urls]
    assert [size.size for size in sizes] == [(200, 320), (400, 640), (600, 960)]
    assert {colours_down(size) for size in sizes} == {("blue", "red")}
    assert not any(size.getexif() for size in sizes)
    blur = open_picture(base64.b64decode(video["cover_placeholder"].partition(",")[2]))
    assert (blur.size, colours_down(blur)) == ((10, 16), ("blue", "red"))


def test_a_cover_of_too_many_pixels_is_refused(owner, film, tmp_path):
    Image.new("1", (10_000, 8_100)).save(huge := tmp_path / "huge.png")
    assert_refused(upload(owner, film, cover=huge), "cover", "80 megapixels")


@pytest.mark.parametrize(
    ("mode", "colour", "grey"), [("I;16", 0x8080, 128), ("RGBA", (0, 0, 0, 0), 255)]
)
def test_a_deep_or_transparent_cover_keeps_its_look(owner, film, tmp_path, mode, colour, grey):
    Image.new(mode, (2000, 2000), colour).save(path := tmp_path / "cover.png")
    video = upload_and_convert(owner, film, cover=path)
    assert open_picture(owner.get(video["cover_url"]).content).getpixel((9, 9)) == (grey,) * 3


def test_a_long_chinese_file_name_and_tags_in_any_script_are_accepted(owner, film):
    tags = ["红烧肉，家常菜、طبخ", "#Food #food #🍜"]
    video = upload_and_convert(owner, film, name="红" * 70 + "." + "肉" * 90, title="🍜", tags=tags)
    assert (video["status"], video["title"]) == ("in_review", "🍜")
    assert video["tags"] == ["红烧肉", "家常菜", "طبخ", "Food", "🍜"]


def test_deleting_a_video_removes_its_files_and_feedback(owner, stranger):
    video = make_video(owner=owner, files=True)
    stranger.play(video)
    stranger.like(video)

    assert owner.delete(f"/api/v1/videos/{video.public_id}").status_code == 204

    assert_nothing_is_left()
    assert (Play.objects.count(), Reaction.objects.count()) == (0, 0)


def test_only_its_owner_deletes_a_video(owner, stranger, moderator, visitor):
    url = f"/api/v1/videos/{make_video(owner=owner).public_id}"
    refusals = [person.delete(url).status_code for person in (stranger, moderator, visitor)]
    assert refusals == [404, 404, 401]
    assert Video.objects.filter(processing=Processing.READY, review=Review.APPROVED).exists()
