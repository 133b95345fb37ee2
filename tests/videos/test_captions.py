import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.cast import titles
from tests.uploading import run_queued_renditions, stored_files, upload, upload_and_convert
from videos.media.captions import to_vtt
from videos.media.ffmpeg import BadMedia
from videos.models import Video

SRT = "1\n00:00:00,000 --> 00:00:01,500\n{}\n\n2\n00:00:02,000 --> 00:01:03,000\n1984\n"
VTT = "WEBVTT\n\n00:00:00.000 --> 00:00:01.500\n{}\n\n00:00:02.000 --> 00:01:03.000\n1984\n"


def with_captions(languages, *texts):
    files = [SimpleUploadedFile("captions.srt", text.encode()) for text in texts]
    return {"captions": files, "caption_languages": languages}


@pytest.mark.parametrize(
    ("language", "words", "encodings"),
    [
        ("zh-hans", "你好", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gbk"]),
        ("en", "家常红烧肉的做法\nBraised pork", ["gbk"]),
        ("zh-hant", "家常紅燒肉", ["big5", "gbk"]),
        ("fr", "Café crème", ["cp1252", "utf-8"]),
        ("ru", "Привет", ["cp1251", "utf-8"]),
    ],
)
def test_captions_read_alike_however_they_were_saved(language, words, encodings):
    for encoding in encodings:
        for line_end in ("\n", "\r\n", "\r"):
            saved = SRT.format(words).replace("\n", line_end).encode(encoding)
            assert to_vtt(saved, language) == VTT.format(words), encoding


def test_only_times_words_and_emphasis_are_kept():
    saved = (
        "WEBVTT - a title\n\nSTYLE\n::cue { color: red }\n\nfirst\n00:00.000 --> 00:01.5 line:0\n"
        "<v Narrator><I>Fish</I> &amp; <script>chips --> now\n\nNOTE a remark\n\n"
        "00:02.000 --> 01:03.000\n{\\an8}<font color=red>1984</font>"
    )
    words = "<i>Fish</i> &amp; &lt;script&gt;chips --&gt; now"
    assert to_vtt(saved.encode(), "en") == VTT.format(words)


@pytest.mark.parametrize(
    "timing", ["00:00:05,000 --> 00:00:01,000", "0:02,000 -> 0:03", "0:O2 --> 0:03"]
)
def test_a_wrong_time_is_refused_by_its_line(timing):
    with pytest.raises(BadMedia, match="Line 9 "):
        to_vtt(f"{SRT.format('Hi')}3\n{timing}\nBye".encode(), "en")


def test_bad_captions_refuse_the_upload_and_name_the_cause(owner, film):
    good = SRT.format("Hello")
    for details, message in [
        (with_captions(["en"], "Only some text"), "No captions"),
        (with_captions(["en"], ""), "empty"),
        (with_captions(["en"], good * 20_000), "larger than"),
        (with_captions(["en", "EN"], good, good), "of its own"),
        (with_captions(["../en"], good), "of its own"),
        (with_captions([], good), "of its own"),
    ]:
        assert message in upload(owner, film, **details).json()["detail"]
    assert (Video.objects.count(), stored_files()) == (0, [])


def test_captions_and_every_other_file_wait_for_review(owner, moderator, stranger, visitor, film):
    captions = with_captions(
        ["en", "zh-Hans"], SRT.format("<i>Quokka</i>"), SRT.format("家常红烧肉")
    )
    key = upload_and_convert(owner, film, **captions)["id"]
    run_queued_renditions()
    names = ["96p.mp4", "96p.m3u8", "96p.m4s", "master.m3u8", "storyboard.jpg", "cover-180.webp"]
    names += ["captions/en.vtt", "captions/zh-hans.vtt"]

    def statuses(person, names=names):
        return {person.get(f"/media/{key}/{name}").status_code for name in names}

    def found():
        return [titles(visitor.get("/api/v1/search", {"q": q})) for q in ("quokka", "红烧肉", "00")]

    people = owner, moderator, stranger, visitor
    assert [statuses(person) for person in people] == [{200}, {200}, {404}, {404}]
    assert found() == [[], [], []]

    moderator.post(f"/api/v1/review/{key}", {"verdict": "approve", "revision": 1}, "json")

    assert statuses(visitor) == {200}
    assert statuses(visitor, ["1080p.mp4", "1080p.m3u8", "1080p.m4s", "captions/fr.vtt"]) == {404}
    assert [statuses(person, ["original"]) for person in people] == [{200}, {404}, {404}, {404}]
    assert found() == [["An upload"], ["An upload"], []]
    track = visitor.get(f"/api/v1/videos/{key}").json()["captions"][1]
    assert (track["language"], visitor.get(track["url"]).text) == (
        "zh-hans",
        VTT.format("家常红烧肉"),
    )
