"""Event logs: Clipwell's own, and MovieLens ratings."""

import math
import re
import time
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache, partial
from pathlib import Path

from .errors import BadValue, bad_line, quoted
from .names import parse_text
from .tables import Columns, Rows, Table, split_rows
from .times import SECOND, SecondsParser, parse_time


class Action(IntEnum):
    PLAY = 0
    LIKE = 1
    DISLIKE = 2
    FAVORITE = 3


# Line, user, video, action, Unix microseconds, seconds watched and duration (NaN when unknown).
Event = tuple[int, str, str, Action, int, float, float]

CLOCK_SKEW_SECONDS = 300
EVENT_COLUMNS = Columns(("user", "video", "action", "time"), ("watched", "duration"))
RATING_COLUMNS = Columns(("userid", "movieid", "rating", "timestamp"))
HEADERLESS_RATINGS = {
    "\t": re.compile(r"\d+\t\d+\t[\d.]+\t\d+"),  # u.data
    "::": re.compile(r"\d+::\d+::[\d.]+::\d+"),  # ratings.dat
}
ACTIONS = {action.name.lower(): action for action in Action}
ACTIONS_FOR_STARS = {
    **dict.fromkeys(["0.5", "1", "1.5", "2"], (Action.PLAY, Action.DISLIKE)),
    **dict.fromkeys(["2.5", "3", "3.5"], (Action.PLAY,)),
    **dict.fromkeys(["4", "4.5"], (Action.PLAY, Action.LIKE)),
    "5": (Action.PLAY, Action.LIKE, Action.FAVORITE),
}

# A log repeats its names, and looking one up is much faster than checking it again.
_parse_user = lru_cache(2**16)(partial(parse_text, what="user"))
_parse_video = lru_cache(2**16)(partial(parse_text, what="video"))


def read_events(path: Path) -> Iterator[Event]:
    """Streams the events in file order; `BadFile` can come at any point."""
    latest = int(time.time() + CLOCK_SKEW_SECONDS) * SECOND
    table = Table(path)
    for separator, pattern in HEADERLESS_RATINGS.items():
        if table.starts_like(pattern):
            return _from_ratings(path, split_rows(path, table.lines, separator, 4), latest)
    columns, rows = table.find_header(EVENT_COLUMNS, RATING_COLUMNS)
    if columns is RATING_COLUMNS:
        return _from_ratings(path, rows, latest)
    return _from_log(path, rows, latest, SecondsParser(table.delimiter))


def _from_log(path: Path, rows: Rows, latest: int, seconds: SecondsParser) -> Iterator[Event]:
    for line, (user, video, action, when, watched, duration) in rows:
        try:
            yield (
                line,
                _parse_user(user),
                _parse_video(video),
                ACTIONS[action] if action in ACTIONS else _parse_action(action),
                parse_time(when, latest),
                seconds.parse(watched, "watched") if watched else math.nan,
                (seconds.parse(duration, "duration") or math.nan) if duration else math.nan,
            )
        except BadValue as cause:
            raise bad_line(path, line, cause) from None


def _from_ratings(path: Path, rows: Rows, latest: int) -> Iterator[Event]:
    for line, (user, video, stars, when) in rows:
        try:
            user, video, instant = _parse_user(user), _parse_video(video), parse_time(when, latest)
            for action in _parse_stars(stars):
                yield line, user, video, action, instant, math.nan, math.nan
        except BadValue as cause:
            raise bad_line(path, line, cause) from None


def _parse_action(text: str) -> Action:
    action = ACTIONS.get(text.strip().lower().replace("favourite", "favorite"))
    if action is None:
        raise BadValue(f"{quoted(text)} is not an action; use play, like, dislike or favorite")
    return action


@lru_cache
def _parse_stars(text: str) -> tuple[Action, ...]:
    actions = ACTIONS_FOR_STARS.get(text.strip().replace(",", ".").removesuffix(".0"))
    if actions is None:
        raise BadValue(f"{quoted(text)} is not a rating; use 0.5 to 5, in half stars")
    return actions
