import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from redis import RedisError

from recommender import store

LEASE_SECONDS = 20  # how long a killed run keeps others waiting


class AlreadyTraining(Exception):
    pass


@contextmanager
def training_lock(*, wait: bool, on_wait: Callable[[], None]) -> Iterator[None]:
    """Held for as long as this process lives and works, and no longer."""
    lock = store.retrain_lock(LEASE_SECONDS)
    if not lock.acquire(blocking=False):
        if not wait:
            raise AlreadyTraining
        on_wait()
        lock.acquire()
    done = threading.Event()

    def renew() -> None:
        while not done.wait(LEASE_SECONDS / 5):
            with suppress(RedisError):
                # Taken anew if Redis has lost it, in a restart or a flush.
                lock.reacquire() if lock.owned() else lock.acquire(blocking=False)

    renewer = threading.Thread(target=renew, daemon=True)
    renewer.start()
    try:
        yield
    finally:
        done.set()
        renewer.join()
        with suppress(RedisError):
            lock.release()
