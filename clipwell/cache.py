from collections.abc import Callable
from typing import Any

from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import RedisError

_local = LocMemCache("while Redis is down", {"OPTIONS": {"MAX_ENTRIES": 10_000}})


def _or_locally(name: str) -> Callable[..., Any]:
    def method(self: RedisCache, *args: Any, **kwargs: Any) -> Any:
        try:
            return getattr(RedisCache, name)(self, *args, **kwargs)
        except RedisError:
            return getattr(_local, name)(*args, **kwargs)

    return method


class RateLimitCache(RedisCache):
    """While Redis is down each process counts for itself: logins work, and stay limited."""

    add, get, set, incr, delete = map(_or_locally, ["add", "get", "set", "incr", "delete"])
