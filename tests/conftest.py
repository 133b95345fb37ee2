import shutil
from contextlib import contextmanager

import pytest
from django.conf import settings
from hypothesis import settings as hypothesis_settings
from rest_framework.test import APIClient

from clipwell.redis import connection
from operations.launch import embedded_redis
from recommender import trending
from recommender.refreshing import Refreshing
from tests.cast import Person

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def redis():
    """The embedded Redis of the tests' data folder."""
    with embedded_redis.redis_running():
        yield connection()


@pytest.fixture
def empty_site(transactional_db, redis, monkeypatch):
    """A database whose commits are real, an empty Redis, no files, and nothing remembered."""
    monkeypatch.setattr(Refreshing, "LONGEST", 0)
    monkeypatch.setattr(trending, "LONGEST_SECONDS", 0)
    yield
    redis.flushall()
    for folder in ("media", "models"):
        shutil.rmtree(settings.DATA_DIR / folder, ignore_errors=True)


@pytest.fixture
def redis_down(redis):
    """A context in which the Redis server is really stopped."""

    @contextmanager
    def stopped():
        embedded_redis.stop()
        try:
            yield
        finally:
            embedded_redis.ensure_started()

    return stopped


@pytest.fixture
def owner(empty_site):
    return Person("owner")


@pytest.fixture
def stranger(empty_site):
    return Person("stranger")


@pytest.fixture
def moderator(empty_site):
    return Person("moderator", is_moderator=True)


@pytest.fixture
def visitor(empty_site):
    return APIClient()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"db", "transactional_db", "database_url"}.intersection(item.fixturenames):
            item.add_marker(pytest.mark.database)
