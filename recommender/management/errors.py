from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management.base import CommandError
from redis import RedisError


@contextmanager
def redis_needed() -> Iterator[None]:
    try:
        yield
    except RedisError as error:
        raise CommandError(
            f"Redis did not answer: {error}\nStart the site, or use './run manage'."
        ) from error
