"""The private Redis server of a data folder, shared by the site and any commands beside it.

Whoever comes first starts it, and whoever leaves last saves and stops it.
"""

import fcntl
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.core.management import CommandError
from redis import Redis, RedisError

from clipwell.redis import connection
from operations.launch.locks import file_lock

START_SECONDS = 120  # it loads every saved list first


@contextmanager
def redis_running() -> Iterator[None]:
    if settings.EMBEDDED_REDIS_SOCKET is None:
        yield
        return
    with file_lock("redis-users", fcntl.LOCK_SH) as in_use:
        try:
            ensure_started()
            yield
        finally:
            with suppress(BlockingIOError):
                fcntl.flock(in_use, fcntl.LOCK_EX | fcntl.LOCK_NB)  # fails while others use it
                stop()


def ensure_started() -> None:
    if settings.EMBEDDED_REDIS_SOCKET is None or _answers():
        return
    with file_lock("redis-start"):
        if _answers():
            return
        server = _start()
        deadline = time.monotonic() + START_SECONDS
        while not _answers():
            if (server and server.poll() is not None) or time.monotonic() > deadline:
                raise CommandError(f"Redis did not start: see {settings.DATA_DIR}/redis/redis.log.")
            time.sleep(0.01)


def _start() -> subprocess.Popen[bytes] | None:
    """None if a server is alive already, though too busy to answer."""
    program = shutil.which("redis-server")
    if program is None:
        raise CommandError("redis-server is not installed. Install it, or set REDIS_URL.")
    folder = settings.DATA_DIR / "redis"
    folder.mkdir(exist_ok=True)
    options = [
        *("--port", "0", "--unixsocket", str(settings.EMBEDDED_REDIS_SOCKET)),
        *("--unixsocketperm", "700", "--dir", str(folder), "--maxmemory-policy", "noeviction"),
        *("--save", "60", "1", "--rdbcompression", "no", "--stop-writes-on-bgsave-error", "no"),
        *("--loglevel", "warning"),
    ]
    # The server inherits this lock, so it is held for exactly as long as the server lives.
    with (
        suppress(BlockingIOError),
        file_lock("redis", fcntl.LOCK_EX | fcntl.LOCK_NB) as alive,
        (folder / "redis.log").open("wb") as log,
    ):
        return subprocess.Popen(
            [program, *options],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=[alive.fileno()],
            start_new_session=True,  # out of Ctrl-C's reach: others may still be using it
        )
    return None


def stop() -> None:
    with suppress(RedisError):
        Redis.from_url(settings.REDIS_URL, socket_timeout=START_SECONDS).shutdown(save=True)
        with file_lock("redis"):  # waits for the server to be gone
            pass


def _answers() -> bool:
    try:
        return bool(connection().ping())
    except RedisError:
        return False
