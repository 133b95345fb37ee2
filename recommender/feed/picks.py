from enum import StrEnum
from typing import NamedTuple


class Source(StrEnum):
    UNFINISHED = "unfinished"
    INTEREST = "interest"  # recalled by CapIPTV, for a shared screen
    SPLICE = "splice"  # the five after a like or favorite
    NEIGHBOURS = "neighbours"  # watched soon after or before the viewer's latest videos
    TASTE = "taste"  # the viewer's factors, solved again
    LFM = "lfm"  # the cached list
    TRENDING = "trending"
    RELATED = "related"  # like a video that is newer than the model
    FOLLOWING = "following"
    TRIAL = "trial"
    LATEST = "latest"
    AGAIN = "again"


class Pick(NamedTuple):
    video: int
    creator: int | None
    source: Source
    because_of: int = 0  # a video in the viewer's history
