import csv
import gzip
import io
import math
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from operations.imports.readers import (
    Action,
    BadFile,
    VideoDetails,
    clean_name,
    read_events,
    read_names,
    read_videos,
)

PLAY, LIKE, DISLIKE, FAVORITE = Action
HEADER = "user,video,action,time\n"
WATCH_HEADER = "user,video,action,time,watched,duration\n"
CLEAN = HEADER + "Zoë,007,play,1700000000\nbo,v2,favorite,1700000000\n"
INSTANT = 1_700_000_000_000_000

Save = Callable[[str | bytes], Path]


@pytest.fixture
def save(tmp_path: Path) -> Save:
    def write(content: str | bytes) -> Path:
        path = tmp_path / "file.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def events(path: Path) -> list[tuple[str, str, Action, int]]:
    return [event[1:5] for event in read_events(path)]


def refusal(path: Path, read: Callable[[Path], object] = events) -> str:
    with pytest.raises(BadFile) as caught:
        read(path)
    return str(caught.value)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        gzip.compress(CLEAN.encode(), mtime=0),
        "\ufeff" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        CLEAN.replace(",", " , ").replace("\n", ",\n,,,,\n \n"),
        CLEAN.replace("ë", "e\u0308").replace("favorite", "Favourite"),
        'sep=,\n"Views, March\n\n' + CLEAN,
        ',TIME,Action,rating,Video,User\n0,1700000000,play,,"007",Zoë\n1,1700000000,favorite,,v2,bo',
    ],
)
def test_a_file_as_a_spreadsheet_saves_it_loads_like_a_clean_one(
    save: Save, content: str | bytes
) -> None:
    assert events(save(content)) == [("Zoë", "007", PLAY, INSTANT), ("bo", "v2", FAVORITE, INSTANT)]


def test_line_numbers_count_titles_blank_rows_and_breaks_inside_cells(save: Save) -> None:
    path = save('Title\nuser,video,action,time,note\n\na,v,play,1,"x\ny"\na,v,lik,2,\n')
    assert next(read_events(path))[0] == 4
    assert refusal(path) == (
        'file.csv, line 6: "lik" is not an action; use play, like, dislike or favorite.'
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1700000000.0", INSTANT),
        ("1700000000.0000019", INSTANT + 1),
        ("1.700000000000000000e+09", INSTANT),
        ("2023-11-14T22:13:20", INSTANT),
        ("2023-11-14 22:13:20.25 UTC", INSTANT + 250_000),
        ("2023-11-15 3:43:20 +0530", INSTANT),
        ("20231114T221320Z", INSTANT),
        ("1970-01-02", 86_400_000_000),
    ],
)
def test_times_are_exact_however_they_are_written(save: Save, text: str, expected: int) -> None:
    assert events(save(f"{HEADER}a,v,play,{text}"))[0][3] == expected


def test_a_clock_may_be_a_few_minutes_ahead_but_no_more(save: Save) -> None:
    assert events(save(f"{HEADER}a,v,play,{time.time() + 240}"))
    assert "in the future" in refusal(save(f"{HEADER}a,v,play,{time.time() + 360}"))


def test_watch_times_may_be_unknown_or_exceed_the_duration(save: Save) -> None:
    path = save(WATCH_HEADER + "a,v,play,1,61.802,50\na,v,play,2,0,0\na,v,play,3, ,\na,v,like,4")
    lengths = [length for event in read_events(path) for length in event[5:]]
    assert lengths == pytest.approx([61.802, 50, 0] + [math.nan] * 5, nan_ok=True)


def test_decimal_commas_are_read_unless_points_make_them_ambiguous(save: Save) -> None:
    content = WATCH_HEADER.replace(",", ";") + "a;v;play;1;61,802;12,5\n"
    assert next(read_events(save(content)))[5:] == (61.802, 12.5)
    assert 'line 3: "1.500" may mean thousands' in refusal(save(content + "a;v;play;2;1;1.500"))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (" ,v,play,1", "the user is empty"),
        ("a\x1b,v,play,1", 'the user "a\\x1b" has a control character'),
        (f"a,{'v' * 151},play,1", "over 150 characters"),
        ("a,v,play", "the time is empty"),
        ("a,v,play,1700000000000", "Unix milliseconds"),
        ("a,v,play,1.7E+09", "was rounded"),
        ("a,v,play,20240131", "looks like a date"),
        ("a,v,play,45322.5", "looks like a date"),
        ("a,v,play,01/02/2024", "is not a time"),
        ("a,v,play,2024-01-31+02:00", "is not a time"),
        ("a,v,play,2023-02-30", "not a real date"),
        ("a,v,play,-5", "before 1970"),
        ("a,v,play,1,inf,", 'watched is "inf"'),
        ("a,v,play,1,,-3", "negative"),
        ('a,v,play,1,"1,234",', "may mean thousands"),
        ("a,v,play,1,2,5,30", "7 values but the header has 6"),
        ('"a,v,play,1\nb,v,play,2', "quotation mark"),
    ],
)
def test_a_bad_row_is_named_by_line_and_cause(save: Save, row: str, cause: str) -> None:
    message = refusal(save(WATCH_HEADER + row))
    assert message.startswith("file.csv, line 2: ")
    assert cause in message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("a,v,play,1\n", "expected the header user,video,action,time"),
        ("user,video,action,when\n", "line 1: there is no time column"),
        ("user,video,action,time,Time\n", "time more than once"),
        ("user,video,action,time,watch_time\n", '"watch_time" meant as watched'),
        ("a,v,play,1\n" + HEADER, "line 1: this row is above the header"),
        (CLEAN.encode("cp1252"), "line 2: this is not UTF-8"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (b"PK\x03\x04\x14\x00", "workbook"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "incomplete gzip"),
        (gzip.compress(b"a" * 10**6, mtime=0), "over 65,536 characters"),
        (gzip.compress(HEADER.encode() + b"\n" * (2**20 + 1), mtime=0), "blank rows"),
        ("1\t2\t3\t4\n1\t2\t3\n", "line 2: expected 4 values but found 3"),
        ("1::2::3.7::4\n", '"3.7" is not a rating'),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_file_that_cannot_be_read_gets_a_plain_message(
    save: Save, content: str | bytes, cause: str
) -> None:
    assert cause in refusal(save(content))


def test_a_missing_file_or_a_folder_gets_a_plain_message(tmp_path: Path) -> None:
    assert "No such file" in refusal(tmp_path / "absent.csv")
    assert "Is a directory" in refusal(tmp_path)


@pytest.mark.parametrize(
    "layout", ["7\t8\t{}\t9\n", "7::8::{}::9\n", "userId,movieId,rating,timestamp\n7,8,{},9\n"]
)
def test_every_rating_is_a_play_and_the_stars_add_reactions(save: Save, layout: str) -> None:
    for ratings, reactions in [
        ("0.5 1 1.5 2.0", [DISLIKE]),
        ("2.5 3 3.5", []),
        ("4 4.5", [LIKE]),
        ("5 5.0", [LIKE, FAVORITE]),
    ]:
        for stars in ratings.split():
            expected = [("7", "8", action, 9_000_000) for action in [PLAY, *reactions]]
            assert events(save(layout.format(stars))) == expected


@pytest.mark.parametrize(
    "content",
    [
        ("7|Été, L' (1990)|||url|1|1" + "|0" * 16 + "|1\n").encode("latin-1"),
        "7::Été, L' (1990)::Action|Western\n".encode("latin-1"),
        "7::Été, L' (1990)::Action|Western\n",
        'movieId,title,genres\r\n7,"Été, L\' (1990)",Action|Western\r\n',
    ],
)
def test_movielens_films_load_as_published(save: Save, content: str | bytes) -> None:
    expected = VideoDetails("Été, L' (1990)", ("Action", "Western"))
    assert read_videos(save(content)) == {"7": expected}


def test_tags_are_optional_and_take_any_separator(save: Save) -> None:
    path = save('video,title,tags\na,"Two\nlines","x| y,z;x;"\nb,B,(no genres listed)\nb,B\n')
    assert read_videos(path) == {
        "a": VideoDetails("Two lines", ("x", "y", "z")),
        "b": VideoDetails("B", ()),
    }


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("a,One\na,Two", 'line 3: the video "a" has other details on line 2'),
        ("a,Hello, world", "line 2: the row has 3 values"),
        ("a,", "line 2: the title is empty"),
        ("a," + "x" * 201, "over 200 characters"),
    ],
)
def test_a_bad_video_is_named_by_line_and_cause(save: Save, rows: str, cause: str) -> None:
    assert cause in refusal(save("video,title\n" + rows), read_videos)


def test_names_keep_their_order_and_case_and_lose_their_repeats(save: Save) -> None:
    assert read_names(save("\ufeffbo\r\n\r\n Zoe\u0308 \r\nBo\r\nZoë")) == ["bo", "Zoë", "Bo"]
    assert "line 2: the name" in refusal(save("bo\na\tb\n"), read_names)


names = st.text("aZ0 ë中,;\"'|", min_size=1, max_size=8).filter(str.strip)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    rows=st.lists(st.tuples(names, names, st.sampled_from(Action), st.integers(10**14, INSTANT))),
    delimiter=st.sampled_from(",;\t"),
    offset=st.none() | st.integers(-720, 840),
)
def test_whatever_a_csv_writer_saves_is_read_back(
    tmp_path_factory: pytest.TempPathFactory,
    rows: list[tuple[str, str, Action, int]],
    delimiter: str,
    offset: int | None,
) -> None:
    def written(instant: int) -> str:
        if offset is None:
            return f"{instant // 10**6}.{instant % 10**6:06}"
        moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(microseconds=instant)
        return moment.astimezone(timezone(timedelta(minutes=offset))).isoformat()

    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter)
    writer.writerow(["user", "video", "action", "time"])
    writer.writerows((user, video, action.name, written(at)) for user, video, action, at in rows)
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(text.getvalue().encode())
    assert events(path) == [
        (clean_name(user), clean_name(video), action, at) for user, video, action, at in rows
    ]
