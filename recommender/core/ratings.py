"""The rating matrix: what each viewer's plays and reactions add up to for each video."""

import numpy as np

from recommender.core.arrays import Floats, Ints, Mask, Records

PLAY_SCORE = 1
VOTE_SCORE = 2  # added for a like, taken away for a dislike
FAVORITE_SCORE = 3

SKIP_SECONDS = 2  # leaving sooner is a quick skip, unless that was half of the video
LONG_VIEW_SECONDS = 15  # staying this long shows interest, however much of the video is left
LONG_VIEW_ATTENTION = 1.5
ATTENTION_PER_LAP = 0.5  # for each time through the video
MOST_LAPS = 3

# Viewers and videos are database keys, and times are Unix microseconds.
# `watched` and `duration` are seconds, or NaN where they are not known (yet).
PLAY = np.dtype(
    [("viewer", "i4"), ("video", "i4"), ("at", "i8"), ("watched", "f4"), ("duration", "f4")]
)
REACTION = np.dtype(
    [
        *[("viewer", "i4"), ("video", "i4"), ("at", "i8")],
        *[("vote", "i1"), ("favorite", "?"), ("dismissed", "?")],
    ]
)
# `attention` is 0 for a quick skip, 1 for an ordinary play, 2 for a complete one, 3 at most.
RATING = np.dtype(
    [("viewer", "i4"), ("video", "i4"), ("at", "i8"), ("score", "i1"), ("attention", "f4")],
    align=True,
)


def rate(plays: Records, reactions: Records) -> Records:
    """One RATING for each viewer and video with history, ordered by viewer, then video.

    A play counts once however often it is repeated, or replays would pass for likes.
    `at` is the time of the latest event. A reaction that was undone leaves no history.
    """
    outspoken = (reactions["vote"] != 0) | reactions["favorite"]
    standing = outspoken | reactions["dismissed"]
    # "Not interested" is a dislike that nobody else sees.
    reactions, votes = reactions[standing], np.where(outspoken, reactions["vote"], -1)[standing]
    keys, cells = np.unique(
        np.concatenate([pair_keys(plays), pair_keys(reactions)]), return_inverse=True
    )
    played, reacted = cells[: len(plays)], cells[len(plays) :]

    ratings = np.zeros(len(keys), RATING)
    ratings["viewer"], ratings["video"] = keys >> 32, keys & 0xFFFFFFFF
    ratings["score"][played] = PLAY_SCORE
    ratings["score"][reacted] += VOTE_SCORE * votes
    ratings["score"][reacted[reactions["favorite"]]] += FAVORITE_SCORE
    np.maximum.at(ratings["at"], cells, np.concatenate([plays["at"], reactions["at"]]))
    ratings["attention"] = 1
    ratings["attention"][played] = _attention(plays, played)
    return ratings


def _attention(plays: Records, cells: Ints) -> Floats:
    """For each play, the attention that all the plays of its cell add up to."""
    timed = ~np.isnan(plays["watched"])
    if not timed.any():
        return np.ones(len(plays), np.float32)
    watched = np.where(timed, plays["watched"], 0)
    duration = np.where(plays["duration"] > 0, plays["duration"], np.inf)
    watched[watched < np.minimum(SKIP_SECONDS, duration / 2)] = 0  # skips never add up to a view
    long_views = np.bincount(cells, watched / np.minimum(duration, LONG_VIEW_SECONDS))
    laps = np.bincount(cells, watched / duration)
    attention = LONG_VIEW_ATTENTION * np.minimum(long_views, 1)
    attention += ATTENTION_PER_LAP * np.minimum(laps, MOST_LAPS)
    untimed = cells[~timed]
    attention[untimed] = np.maximum(attention[untimed], 1)
    return attention[cells]


def endorsement(ratings: Records) -> Floats:
    """The score with attention in place of the play's point: 0 for a dislike or a mere skip."""
    scores = ratings["score"]
    return np.where(scores > 0, scores - PLAY_SCORE + ratings["attention"], np.float32(0))


def in_time_order(ratings: Records) -> Records:
    return ratings.take(np.argsort(ratings["at"], kind="stable"))


def is_positive(ratings: Records) -> Mask:
    """Positive feedback is anything better than a mere play."""
    return np.asarray(ratings["score"] > PLAY_SCORE)


def pair_keys(records: Records) -> Records:
    """One integer for each record that sorts by viewer, then video."""
    return np.asarray(records["viewer"].astype(np.int64) << 32 | records["video"])
