"""The rating matrix: what each viewer's plays and reactions add up to for each video."""

import numpy as np

from recommender.core.arrays import Mask, Records

PLAY_SCORE = 1
VOTE_SCORE = 2  # added for a like, taken away for a dislike
FAVORITE_SCORE = 3

# Viewers and videos are database keys, and times are Unix microseconds.
PLAY = np.dtype([("viewer", "i4"), ("video", "i4"), ("at", "i8")])
REACTION = np.dtype(
    [("viewer", "i4"), ("video", "i4"), ("at", "i8"), ("vote", "i1"), ("favorite", "?")]
)
RATING = np.dtype([("viewer", "i4"), ("video", "i4"), ("at", "i8"), ("score", "i1")], align=True)


def rate(plays: Records, reactions: Records) -> Records:
    """One RATING for each viewer and video with history, ordered by viewer, then video.

    A play counts once however often it is repeated, or replays would pass for likes.
    `at` is the time of the latest event. A reaction that was undone leaves no history.
    """
    reactions = reactions[(reactions["vote"] != 0) | reactions["favorite"]]
    keys, cells = np.unique(
        np.concatenate([pair_keys(plays), pair_keys(reactions)]), return_inverse=True
    )
    played, reacted = cells[: len(plays)], cells[len(plays) :]

    ratings = np.zeros(len(keys), RATING)
    ratings["viewer"], ratings["video"] = keys >> 32, keys & 0xFFFFFFFF
    ratings["score"][played] = PLAY_SCORE
    ratings["score"][reacted] += VOTE_SCORE * reactions["vote"]
    ratings["score"][reacted[reactions["favorite"]]] += FAVORITE_SCORE
    np.maximum.at(ratings["at"], cells, np.concatenate([plays["at"], reactions["at"]]))
    return ratings


def is_positive(ratings: Records) -> Mask:
    """Positive feedback is anything better than a mere play."""
    return np.asarray(ratings["score"] > PLAY_SCORE)


def pair_keys(records: Records) -> Records:
    """One integer for each record that sorts by viewer, then video."""
    return np.asarray(records["viewer"].astype(np.int64) << 32 | records["video"])
