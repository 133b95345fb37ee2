from functools import cache

from django.conf import settings
from redis import Redis
from redis.backoff import NoBackoff
from redis.retry import Retry


@cache
def connection() -> Redis:
    # One prompt retry mends a stale connection. The default would stall requests for seconds.
    return Redis.from_url(
        settings.REDIS_URL, retry=Retry(NoBackoff(), 1), **settings.REDIS_TIMEOUTS
    )
