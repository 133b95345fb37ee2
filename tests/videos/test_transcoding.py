import struct
from datetime import timedelta

import pytest
from django.utils import timezone
from PIL import Image

from tests.media import colours_down, ffmpeg, make_film, open_picture, streams_of
from tests.uploading import (
    run_queued_transcodes,
    stored_files,
    take_queued_transcodes,
    upload,
    upload_and_convert,
)
from videos.media.probe import probe
from videos.models import Processing, Video
from videos.processing import MOST_ATTEMPTS
from videos.tasks import sweep_transcodes, transcode


@pytest.fixture
def convert(owner, tmp_path):
    """Gives a film's description, its MP4 and its cover, all as the site serves them."""

    def served(path):
        video = upload_and_convert(owner, path)
        assert video["status"] == "in_review", video["reason"]
        (mp4 := tmp_path / "served.mp4").write_bytes(owner.get(video["video_url"]).getvalue())
        return video, mp4, open_picture(owner.get(video["cover_url"]).content)

    return served


def let_time_pass(**fields):
    Video.objects.update(touched_at=timezone.now() - timedelta(minutes=3), **fields)


def test_a_film_becomes_an_h264_mp4_that_starts_at_once(convert, tmp_path):
    video, mp4, cover = convert(make_film(tmp_path / "old.avi", "-c:v mpeg4 -c:a pcm_s16le"))

    streams, content = streams_of(mp4), mp4.read_bytes()
    assert (streams["video"]["codec_name"], streams["video"]["pix_fmt"]) == ("h264", "yuv420p")
    assert streams["audio"]["codec_name"] == "aac"
    assert content.index(b"moov") < content.index(b"mdat")
    assert (video["width"], video["height"]) == cover.size == (96, 160)
    assert video["duration"] == pytest.approx(1, abs=0.1)
    assert colours_down(cover) == ("red", "blue")
    assert stored_files() == ["original", "poster.jpg", "video.mp4"]


def test_a_film_recorded_on_its_side_is_turned_upright(convert, tmp_path):
    content = make_film(tmp_path / "side.mp4", "-vf transpose=cclock", sound=False).read_bytes()
    # The track's matrix is written by hand, because ffmpeg's option for it differs by version.
    matrix = content.index(b"tkhd") + 44
    quarter_turn = struct.pack(">9i", 0, 2**16, 0, -(2**16), 0, 0, 0, 0, 2**30)
    phone = tmp_path / "phone.mp4"
    phone.write_bytes(content[:matrix] + quarter_turn + content[matrix + 36 :])

    video, mp4, cover = convert(phone)

    assert (video["width"], video["height"]) == cover.size == (96, 160)
    assert colours_down(cover) == ("red", "blue")
    assert "side_data_list" not in streams_of(mp4)["video"]


def test_a_silent_film_stays_silent(convert, tmp_path):
    _, mp4, _ = convert(make_film(tmp_path / "silent.mp4", sound=False))
    assert list(streams_of(mp4)) == ["video"]


@pytest.mark.parametrize(
    ("filters", "shown"),
    [
        ("scale=101:57,setsar=1", (100, 56)),
        ("scale=1:1,setsar=1", (2, 2)),
        ("scale=2560:100,setsar=1", (1280, 50)),
        ("scale=100:100,setsar=2", (200, 100)),
    ],
)
def test_any_size_becomes_one_that_h264_can_hold(convert, tmp_path, filters, shown):
    options = f"-vf {filters},format=yuv444p -c:v ffv1"
    video, _, cover = convert(make_film(tmp_path / "odd.mkv", options, seconds=0.2, sound=False))
    assert (video["width"], video["height"]) == shown
    assert cover.format == "JPEG"


@pytest.mark.parametrize("seconds", [0.1, 0.04])
def test_the_shortest_of_films_gets_a_cover(convert, tmp_path, seconds):
    video, _, cover = convert(make_film(tmp_path / "blink.mp4", seconds=seconds))
    assert 0 < video["duration"] < 0.2
    assert colours_down(cover) == ("red", "blue")


def test_a_recording_that_states_no_duration_is_measured(convert, tmp_path):
    recording = make_film(tmp_path / "recording.webm", "-c:v libvpx -live 1", seconds=2)
    assert probe(recording).duration is None
    assert convert(recording)[0]["duration"] == pytest.approx(2, abs=0.15)


def test_a_recording_that_hides_how_long_it_is_fails_at_the_limit(owner, tmp_path, settings):
    settings.MAX_VIDEO_SECONDS = 1
    recording = make_film(tmp_path / "recording.webm", "-c:v libvpx -live 1", seconds=4)
    video = upload_and_convert(owner, recording)
    assert video["status"] == "failed"
    assert "longer than the limit" in video["reason"]


@pytest.mark.parametrize("transfer", ["smpte2084", "arib-std-b67"])
def test_hdr_keeps_natural_colours(convert, tmp_path, transfer):
    Image.new("RGB", (96, 160), (200, 60, 40)).save(brick := tmp_path / "brick.png")
    to_hdr = (
        "format=gbrp,zscale=tin=bt709:pin=bt709:rin=full:npl=203"
        f":t={transfer}:p=bt2020:m=bt2020nc:r=limited,format=yuv420p10le"
    )
    tags = f"-color_trc {transfer} -color_primaries bt2020 -colorspace bt2020nc"
    hdr = ffmpeg(f"-loop 1 -t 0.2 -i '{brick}' -vf {to_hdr} {tags} -c:v ffv1", tmp_path / "hdr.mkv")

    _, mp4, cover = convert(hdr)

    assert streams_of(mp4)["video"]["color_transfer"] == "bt709"
    # A little darker, to leave room for highlights. Without tone mapping it is a greyish brown.
    red, green, blue = cover.getpixel((40, 40))
    assert 150 < red < 220
    assert (green / red, blue / red) == pytest.approx((60 / 200, 40 / 200), abs=0.05)


def test_the_place_and_make_that_a_phone_wrote_are_not_served(convert, tmp_path):
    tags = "-metadata location=+48.8577+002.2950/ -metadata:s:v handler_name=Pocketphone"
    phone = make_film(tmp_path / "phone.mov", tags)
    _, mp4, _ = convert(phone)
    for secret in (b"+48.8577", b"Pocketphone"):
        assert secret in phone.read_bytes()
        assert secret not in mp4.read_bytes()
    assert b"loci" not in mp4.read_bytes()


def test_a_film_cut_short_fails_once_with_a_reason_and_keeps_no_file(owner, tmp_path):
    whole = make_film(tmp_path / "whole.mp4", "-movflags +faststart", seconds=8).read_bytes()
    (half := tmp_path / "half.mp4").write_bytes(whole[: len(whole) // 2])

    video = upload_and_convert(owner, half)
    let_time_pass()
    sweep_transcodes()

    assert (video["status"], video["video_url"]) == ("failed", None)
    assert "cut short" in video["reason"]
    assert video["reason"] in owner.get("/api/v1/me/videos").json()["results"][0]["reason"]
    assert take_queued_transcodes() == []
    assert stored_files() == []


def test_a_task_that_is_delivered_twice_converts_once(owner, film):
    upload_and_convert(owner, film)
    transcode(Video.objects.get().pk)
    assert Video.objects.get().attempts == 1
    assert stored_files() == ["original", "poster.jpg", "video.mp4"]


def test_a_video_deleted_while_it_waits_is_not_converted(owner, film):
    owner.delete(f"/api/v1/videos/{upload(owner, film).json()['id']}")
    run_queued_transcodes()
    assert stored_files() == []


def test_an_upload_made_while_redis_is_down_is_converted_after_a_sweep(owner, film, redis_down):
    with redis_down():
        assert upload(owner, film).status_code == 201
    assert take_queued_transcodes() == []

    let_time_pass()
    sweep_transcodes()
    run_queued_transcodes()

    assert Video.objects.get().processing == Processing.READY


def test_the_sweep_leaves_a_working_worker_alone_and_replaces_a_dead_one(owner, film, settings):
    public_id = upload(owner, film).json()["id"]
    take_queued_transcodes()
    Video.objects.update(processing=Processing.RUNNING, attempts=1)
    (scratch := settings.DATA_DIR / "tmp" / f"{public_id}-killed").mkdir()
    (scratch / "half-written.mp4").touch()

    sweep_transcodes()
    assert take_queued_transcodes() == []

    let_time_pass()
    sweep_transcodes()
    run_queued_transcodes()
    assert Video.objects.values_list("processing", "attempts").get() == (Processing.READY, 2)
    assert stored_files() == ["original", "poster.jpg", "video.mp4"]


def test_a_film_that_keeps_killing_its_worker_is_given_up(owner, film):
    upload(owner, film)
    take_queued_transcodes()
    let_time_pass(processing=Processing.RUNNING, attempts=MOST_ATTEMPTS)

    sweep_transcodes()

    assert Video.objects.get().processing == Processing.FAILED
    assert "upload it again" in Video.objects.get().reason
    assert take_queued_transcodes() == []
