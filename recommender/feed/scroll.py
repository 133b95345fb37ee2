"""What one scroll through the feed has been served so far.

Splices shift positions, so a feed pages by what it has served and never by offset. The cursor
carries that itself: visitors cost no server state, and paging works while Redis is down.
"""

import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from django.core.signing import BadSignature, Signer
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode

from clipwell.paging import BadCursor
from recommender.feed.picks import Pick

LONGEST_CURSOR = 6000  # fits proxies' 8 KB request lines, and holds over 2,000 videos
MOST_SERVED = 20_000
SALT = "feed cursor"
HEAD = struct.Struct("<qq")


@dataclass(frozen=True)
class Scroll:
    served: frozenset[int] = frozenset()
    at: int = 0  # when its latest page was made
    creator: int | None = None  # of its last video

    @classmethod
    def from_cursor(cls, cursor: str) -> Self:
        if not cursor:
            return cls()
        try:
            packed = urlsafe_base64_decode(Signer(salt=SALT).unsign(cursor))
        except BadSignature:
            raise BadCursor from None
        at, creator = HEAD.unpack_from(packed)
        planes = np.frombuffer(zlib.decompress(packed[HEAD.size :]), np.uint8)
        gaps = np.frombuffer(planes.reshape(4, -1).T.tobytes(), "<i4")
        served = np.cumsum(gaps, dtype=np.int32)
        return cls(frozenset(served.tolist()), at, creator or None)

    def after(self, picks: Sequence[Pick], at: int) -> Self:
        served = self.served.union(pick.video for pick in picks)
        return type(self)(served, at, picks[-1].creator if picks else self.creator)

    def cursor(self) -> str | None:
        """None once the scroll has grown too long to go on."""
        gaps = np.diff(sorted(self.served), prepend=0).astype("<i4")
        # Gaps are small, so their high bytes, put side by side, compress to nothing.
        planes = gaps.view(np.uint8).reshape(-1, 4).T.tobytes()
        packed = HEAD.pack(self.at, self.creator or 0) + zlib.compress(planes)
        cursor = Signer(salt=SALT).sign(urlsafe_base64_encode(packed))
        return cursor if len(cursor) <= LONGEST_CURSOR and len(gaps) < MOST_SERVED else None
