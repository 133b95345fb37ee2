from concurrent.futures import ThreadPoolExecutor

from django.db import connection


def together(action, items):
    """The results of `action` on every item, eight at a time, each on a connection of its own."""

    def act(item):
        try:
            return action(item)
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(act, items))
