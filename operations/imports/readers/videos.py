"""Lists of videos: Clipwell's own, and MovieLens films."""

import re
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

from .errors import BadValue, bad_line, quoted
from .files import read_catalogue_lines
from .names import clean_name, parse_text
from .tables import Columns, Rows, Table, split_rows

MAX_TITLE_LENGTH = 200
VIDEO_COLUMNS = Columns(("video", "title"), ("tags",))
FILM_COLUMNS = Columns(("movieid", "title"), ("genres",))
U_ITEM = re.compile(r"\d+\|.*(\|[01]){19}")
MOVIES_DAT = re.compile(r"\d+::.*::")
# The last 18 flags of u.item. The flag before them means "unknown", which is no tag.
U_ITEM_GENRES = (
    "Action", "Adventure", "Animation", "Children's", "Comedy", "Crime", "Documentary", "Drama",
    "Fantasy", "Film-Noir", "Horror", "Musical", "Mystery", "Romance", "Sci-Fi", "Thriller", "War",
    "Western",
)  # fmt: skip
NO_TAG = ("", "(no genres listed)")
TAG_SEPARATOR = re.compile(r"[|,;\n]")
CELL_BREAK = re.compile(r"[\t\n]+")


@dataclass(frozen=True)
class VideoDetails:
    title: str
    tags: tuple[str, ...]


def read_videos(path: Path) -> dict[str, VideoDetails]:
    videos: dict[str, VideoDetails] = {}
    first_lines: dict[str, int] = {}
    for line, (name, title, tags) in _rows(path):
        try:
            name = parse_text(name, "video")
            details = VideoDetails(_parse_title(title), _parse_tags(tags))
            first = first_lines.setdefault(name, line)
            if videos.setdefault(name, details) != details:
                raise BadValue(f"the video {quoted(name)} has other details on line {first}")
        except BadValue as cause:
            raise bad_line(path, line, cause) from None
    return videos


def _rows(path: Path) -> Rows:
    table = Table(path)
    if table.starts_like(MOVIES_DAT):
        yield from split_rows(path, read_catalogue_lines(path), "::", 3)
    elif table.starts_like(U_ITEM):
        for line, cells in split_rows(path, read_catalogue_lines(path), "|", 24):
            genres = compress(U_ITEM_GENRES, (flag == "1" for flag in cells[6:]))
            yield line, (cells[0], cells[1], "|".join(genres))
    else:
        yield from table.find_header(VIDEO_COLUMNS, FILM_COLUMNS)[1]


def _parse_title(text: str) -> str:
    return parse_text(CELL_BREAK.sub(" ", text), "title", MAX_TITLE_LENGTH)


def _parse_tags(text: str) -> tuple[str, ...]:
    tags = map(clean_name, TAG_SEPARATOR.split(text))
    return tuple(dict.fromkeys(parse_text(tag, "tag") for tag in tags if tag not in NO_TAG))
