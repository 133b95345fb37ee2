"""The rating matrix of an event file, without importing it."""

from pathlib import Path

import numpy as np

from clipwell.progress import Report
from operations.imports.log import EVENT, Log
from operations.imports.readers import Action, read_events
from recommender.core.arrays import Records
from recommender.core.ratings import PLAY, REACTION, in_time_order, pair_keys, rate


def ratings_in(path: Path, report: Report) -> Records:
    """Viewers and videos are numbered from 1, in the order in which the file names them."""
    with Log() as log:
        log.read(read_events(path), report)
        events = np.concatenate([np.empty(0, EVENT), *log.batches()])

    def convert(rows: Records, dtype: np.dtype) -> Records:
        converted = np.zeros(len(rows), dtype)
        converted["viewer"], converted["video"] = rows["user"] + 1, rows["video"] + 1
        for name in {"at", "watched", "duration"}.intersection(dtype.names or ()):
            converted[name] = rows[name]
        return converted

    is_play = events["action"] == Action.PLAY
    plays = convert(events[is_play], PLAY)
    # Rows equal in user, video and time are one viewing.
    plays = plays[np.unique(plays[["viewer", "video", "at"]], return_index=True)[1]]

    latest_first = in_time_order(events[~is_play])[::-1]
    each = convert(latest_first, REACTION)
    _, latest, cells = np.unique(pair_keys(each), return_index=True, return_inverse=True)
    reactions = each[latest]
    is_vote = latest_first["action"] != Action.FAVORITE
    reactions["favorite"][cells[~is_vote]] = True
    voted, last_vote = np.unique(cells[is_vote], return_index=True)
    liked = latest_first["action"][is_vote][last_vote] == Action.LIKE
    reactions["vote"][voted] = np.where(liked, 1, -1)
    return rate(plays, reactions)
