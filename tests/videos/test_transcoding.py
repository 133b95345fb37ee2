import re
import struct
import subprocess

import pytest
from PIL import Image

from tests.media import colours_down, ffmpeg, make_film, open_picture, streams_of
from tests.uploading import (
    PLAYABLE_FILES,
    let_time_pass,
    run_queued_renditions,
    stored_files,
    take_queued_transcodes,
    upload_and_convert,
)
from videos.media.probe import probe
from videos.tasks import sweep_transcodes


@pytest.fixture
def convert(owner, tmp_path):
    """Gives a film's description, its MP4 and its cover, all as the site serves them."""

    def served(path):
        video = upload_and_convert(owner, path)
        assert video["status"] == "in_review", video["reason"]
        (mp4 := tmp_path / "served.mp4").write_bytes(owner.get(video["video_url"]).getvalue())
        return video, mp4, open_picture(owner.get(video["cover_url"]).content)

    return served


def test_a_film_becomes_an_h264_mp4_that_starts_at_once(convert, tmp_path):
    video, mp4, cover = convert(make_film(tmp_path / "old.avi", "-c:v mpeg4 -c:a pcm_s16le"))

    streams, content = streams_of(mp4), mp4.read_bytes()
    assert (streams["video"]["codec_name"], streams["video"]["pix_fmt"]) == ("h264", "yuv420p")
    assert streams["audio"]["codec_name"] == "aac"
    assert content.index(b"moov") < content.index(b"mdat")
    assert (video["width"], video["height"]) == cover.size == (96, 160)
    assert video["duration"] == pytest.approx(1, abs=0.1)
    assert colours_down(cover) == ("red", "blue")
    assert stored_files() == [name.replace("l.mp4", "l.avi") for name in PLAYABLE_FILES]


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


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("hevc.mov", "-c:v libx265 -x265-params log-level=error -pix_fmt yuv420p10le"),
        ("vp9.webm", "-c:v libvpx-vp9 -deadline realtime"),
        ("av1.mkv", "-c:v libaom-av1 -cpu-used 8"),
        ("old.3gp", "-s 128x96 -c:v h263 -c:a aac"),
        ("interlaced.ts", "-c:v mpeg2video -flags +ilme+ildct -top 1 -c:a ac3 -ac 6"),
        ("animated.gif", ""),
        ("full-range.mov", "-c:v mjpeg -pix_fmt yuvj422p"),
        (
            "phone.mp4",
            "-vf scale=out_color_matrix=bt709:out_range=pc -pix_fmt yuvj420p"
            " -colorspace bt709 -color_trc bt709 -color_primaries bt709",
        ),
        ("variable.mp4", "-vf \"select='lt(n,3)+gt(n,7)'\" -vsync vfr"),
        ("tracks.mkv", "-map 1 -map 0 -map 0 -map 1"),
    ],
)
def test_every_kind_of_film_comes_out_alike(convert, tmp_path, name, options):
    video, mp4, cover = convert(make_film(tmp_path / name, options, seconds=0.4))
    streams = streams_of(mp4)
    expected = {"codec_name": "h264", "pix_fmt": "yuv420p", "color_range": "tv"}
    expected |= {"color_space": "bt709", "field_order": "progressive"}
    assert expected.items() <= streams["video"].items()
    assert name.endswith("gif") or streams["audio"]["channels"] == 2
    assert video["duration"] == pytest.approx(0.4, abs=0.1)
    assert cover.getpixel((20, 10)) == pytest.approx((255, 0, 0), abs=16)


def test_quiet_and_loud_films_come_out_equally_loud(convert, tmp_path):
    for gain in (-12, 15):
        _, mp4, _ = convert(make_film(tmp_path / "tone.mp4", f"-af volume={gain}dB"))
        meter = ["ffmpeg", "-i", mp4, "-af", "ebur128", "-f", "null", "-"]
        log = subprocess.run(meter, capture_output=True, text=True).stderr
        assert float(re.findall(r"I: +(\S+) LUFS", log)[-1]) == pytest.approx(-16, abs=1)


def test_720p_opens_review_and_the_other_sizes_follow_with_hls(owner, tmp_path):
    first = upload_and_convert(owner, make_film(tmp_path / "hd.mp4", size="1080x1920", seconds=0.2))
    assert (first["status"], first["hls_url"]) == ("in_review", None)
    assert [rendition["name"] for rendition in first["renditions"]] == ["720p"]

    run_queued_renditions()

    video = owner.get(f"/api/v1/videos/{first['id']}").json()
    master = owner.get(video["hls_url"]).text
    assert [rendition["width"] for rendition in video["renditions"]] == [720, 360, 1080]
    for rendition in video["renditions"]:
        name, size = rendition["name"], (rendition["width"], rendition["height"])
        assert re.search("RESOLUTION={}x{},.*\n".format(*size) + f"{name}.m3u8", master)
        for file in (f"{name}.mp4", f"{name}.m4s", f"{name}.m3u8"):
            (tmp_path / file).write_bytes(owner.get(f"/media/{video['id']}/{file}").getvalue())
        for playable in (f"{name}.mp4", f"{name}.m3u8"):
            streams = streams_of(tmp_path / playable)
            assert (streams["video"]["width"], streams["video"]["height"]) == size
            assert streams["audio"]["codec_name"] == "aac"


def test_the_cover_is_a_lit_sharp_frame_unless_the_creator_picks_one(owner, tmp_path):
    black_blurred_sharp = (
        "drawgrid=w=8:h=8:c=white,gblur=sigma=6:enable='not(between(t,2.9,3.5))',"
        "drawbox=c=black:t=fill:enable='lt(t,1.5)'"
    )
    film = make_film(tmp_path / "film.mp4", f'-vf "{black_blurred_sharp}"', seconds=5, sound=False)

    def darkest_and_lightest(**choice):
        url = upload_and_convert(owner, film, **choice)["cover_url"]
        return open_picture(owner.get(url).content).convert("L").getextrema()

    assert darkest_and_lightest()[1] > 200  # the grid's white lines
    assert darkest_and_lightest(cover_time=0.5)[1] < 10
    assert darkest_and_lightest(cover_time=99)[1] > 200


def test_the_storyboard_shows_each_moment_in_its_place(owner, tmp_path):
    green_at_11 = "drawbox=c=green:t=fill:enable='between(t,10.9,11.1)'"
    film = make_film(tmp_path / "film.mp4", f'-vf "{green_at_11}"', seconds=13, sound=False)
    layout = upload_and_convert(owner, film)["storyboard"]
    sheet = open_picture(owner.get(layout.pop("url")).content)
    assert layout == {"interval": 1, "count": 13, "columns": 10, "width": 96, "height": 160}
    second_row = [sheet.crop((96 * n, 160, 96 * n + 96, 320)) for n in range(3)]
    assert [colours_down(tile)[0] for tile in second_row] == ["red", "green", "red"]
