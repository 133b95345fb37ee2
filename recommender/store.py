"""The recommender's Redis keys. Each is capped, expires, and can be rebuilt or done without.

    {viewer}:list     the cached list: video keys, packed as 32-bit integers
    {viewer}:splices  a sorted set, by time, of the liked video's key followed by its neighbours'
    {viewer}:older    for a long history, the videos too far back for a request to read from SQL
    {site}:trends     the latest trends, so that one process computes them for all
    {site}:pages      served pages on their way to the impressions table
    {site}:trial:KEY  how often a new video has had a trial showing
    retrain           the lock that lets one training run at a time

A viewer's keys share a hash tag, so that a script may use both on Redis Cluster.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import NamedTuple, cast

import numpy as np
from django.conf import settings
from redis.commands.core import Script
from redis.lock import Lock

from clipwell.redis import connection
from recommender.core.arrays import Ints

LIST_LENGTH = 600
SPLICES_KEPT = 40
OLDER_KEPT = 50_000
LIFETIME_SECONDS = 14 * 24 * 3600
LISTS_PER_ROUND_TRIP = 500
PAGES_KEPT = 100_000
PACKED = np.dtype("<i4")

LUA_SPLICED = f"""
local function without(list, video)
    local at = string.find(list, video, 1, true)
    while at and at % 4 ~= 1 do  -- the bytes matched across two neighbouring keys
        at = string.find(list, video, at + 1, true)
    end
    return at and string.sub(list, 1, at - 1) .. string.sub(list, at + 4) or list
end

local function spliced(list, splice)
    for at = 1, #splice, 4 do
        list = without(list, string.sub(splice, at, at + 3))
    end
    return string.sub(string.sub(splice, 5) .. list, 1, {4 * LIST_LENGTH})
end
"""

# A missing list is left missing: whoever rebuilds it replays the splice.
LUA_SPLICE = f"""{LUA_SPLICED}
redis.call('ZADD', KEYS[2], ARGV[2], ARGV[1])
redis.call('ZREMRANGEBYRANK', KEYS[2], 0, {-SPLICES_KEPT - 1})
redis.call('EXPIRE', KEYS[2], {LIFETIME_SECONDS})
local list = redis.call('GET', KEYS[1])
if list then
    redis.call('SET', KEYS[1], spliced(list, ARGV[1]), 'KEEPTTL')
end
"""

# The splice may have pushed videos off the list's end, so the list is rebuilt without it.
LUA_UNSPLICE = """
for _, splice in ipairs(redis.call('ZRANGE', KEYS[2], 0, -1)) do
    if string.sub(splice, 1, 4) == ARGV[1] then
        redis.call('ZREM', KEYS[2], splice)
        redis.call('DEL', KEYS[1])
    end
end
"""

LUA_PUT = f"""{LUA_SPLICED}
local list = ARGV[1]
for _, splice in ipairs(redis.call('ZRANGEBYSCORE', KEYS[2], ARGV[2], '+inf')) do
    list = spliced(list, splice)
end
if ARGV[4] == 'fill' then
    redis.call('SET', KEYS[1], list, 'EX', ARGV[3], 'NX')
    return redis.call('GET', KEYS[1])
end
redis.call('SET', KEYS[1], list, 'EX', ARGV[3])
"""


@dataclass(frozen=True)
class Splice:
    liked: int
    videos: list[int]
    at: int


class Cached(NamedTuple):
    videos: Ints | None  # None if the list is missing
    splices: list[Splice]  # latest first
    older: Ints


def read(viewer_id: int) -> Cached:
    list_key, splices_key, older_key = _keys(viewer_id)
    pipeline = connection().pipeline(transaction=False)
    pipeline.mget(list_key, older_key)
    pipeline.zrevrange(splices_key, 0, -1, withscores=True)
    (packed, older), entries = pipeline.execute()
    unpacked = [(np.frombuffer(entry, PACKED).tolist(), int(at)) for entry, at in entries]
    return Cached(
        None if packed is None else np.frombuffer(packed, PACKED),
        [Splice(videos[0], videos[1:], at) for videos, at in unpacked],
        np.frombuffer(older or b"", PACKED),
    )


def splice(viewer_id: int, new: Splice) -> None:
    """In one step: take the liked video out, put its neighbours at the head, and trim."""
    _script(LUA_SPLICE)(_keys(viewer_id), [_pack([new.liked, *new.videos]), new.at])


def unsplice(viewer_id: int, liked: int) -> None:
    _script(LUA_UNSPLICE)(_keys(viewer_id), [_pack([liked])])


def publish(lists: Iterable[tuple[int, Ints]], *, as_of: int) -> int:
    """Replace viewers' lists, replaying the splices made since `as_of`. Returns how many."""
    count, lists = 0, iter(lists)
    while batch := list(islice(lists, LISTS_PER_ROUND_TRIP)):
        pipeline = connection().pipeline(transaction=False)
        for viewer_id, videos in batch:
            arguments = (_pack(videos), as_of, LIFETIME_SECONDS, "replace")
            _script(LUA_PUT)(_keys(viewer_id), arguments, pipeline)
        count += len(pipeline.execute())
    return count


def fill(viewer_id: int, videos: Ints, *, as_of: int, seconds: int) -> Ints:
    """Like `publish` for one missing list. A list that was published meanwhile wins."""
    packed = _script(LUA_PUT)(_keys(viewer_id), (_pack(videos), as_of, seconds, "fill"))
    return np.frombuffer(packed, PACKED)


def publish_older(histories: Iterable[tuple[int, Ints]]) -> None:
    pipeline = connection().pipeline(transaction=False)
    for viewer_id, videos in histories:
        pipeline.set(_keys(viewer_id)[2], _pack(videos[-OLDER_KEPT:]), ex=LIFETIME_SECONDS)
        if len(pipeline) == LISTS_PER_ROUND_TRIP:
            pipeline.execute()
    pipeline.execute()


def forget(viewer_ids: Iterable[int], *, only_lists: bool = False) -> None:
    pipeline = connection().pipeline(transaction=False)
    for viewer_id in viewer_ids:
        pipeline.delete(*_keys(viewer_id)[: 1 if only_lists else None])
    pipeline.execute()


def read_trends() -> bytes | None:
    return cast(bytes | None, connection().get(_site_key("trends")))


def write_trends(packed: bytes, *, seconds: float) -> None:
    connection().set(_site_key("trends"), packed, px=max(1, round(1000 * seconds)))


def push_page(page: bytes, *, trials: Iterable[int]) -> None:
    pages = _site_key("pages")
    pipeline = connection().pipeline(transaction=False)
    pipeline.rpush(pages, page)
    for video in trials:
        pipeline.incr(_site_key(f"trial:{video}"))
        pipeline.expire(_site_key(f"trial:{video}"), LIFETIME_SECONDS)
    waiting = pipeline.execute()[0]
    if waiting == 1:
        connection().expire(pages, LIFETIME_SECONDS)
    elif waiting > PAGES_KEPT:
        connection().ltrim(pages, -PAGES_KEPT, -1)


def pop_pages(count: int) -> list[bytes]:
    return cast(list[bytes], connection().lpop(_site_key("pages"), count) or [])


def trial_showings(videos: list[int]) -> list[int]:
    counts = connection().mget([_site_key(f"trial:{video}") for video in videos])
    return [int(count or 0) for count in counts]


def retrain_lock(seconds: int) -> Lock:
    lock: Lock = connection().lock(f"{settings.REDIS_PREFIX}retrain", seconds, thread_local=False)
    return lock


def _keys(viewer_id: int) -> list[str]:
    return [
        f"{settings.REDIS_PREFIX}{{{viewer_id}}}:{name}" for name in ("list", "splices", "older")
    ]


def _site_key(name: str) -> str:
    return f"{settings.REDIS_PREFIX}{{site}}:{name}"


def _pack(videos: Ints | list[int]) -> bytes:
    return np.asarray(videos, PACKED).tobytes()


@cache
def _script(source: str) -> Script:
    return connection().register_script(source)
