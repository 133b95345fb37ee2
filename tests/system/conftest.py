import os
import secrets
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest

from tests.running_site import Site, connect


@pytest.fixture
def database_url():
    """Empty for SQLite. With TEST_DATABASE_URL, a fresh MySQL database beside the one it names."""
    if not (url := os.environ.get("TEST_DATABASE_URL")):
        yield ""
        return
    parts = urlsplit(url)
    name = f"test_{parts.path.lstrip('/')}_{secrets.token_hex(4)}"

    def with_database(name):
        return parts._replace(path=f"/{name}").geturl()

    def execute(sql):
        with closing(connect(with_database("information_schema"))) as server:
            server.query(sql)

    execute(f"CREATE DATABASE `{name}`")
    yield with_database(name)
    execute(f"DROP DATABASE `{name}`")


@pytest.fixture
def make_site(tmp_path):
    """Makes sites that are not started yet, and stops them when the test ends."""
    with ExitStack() as sites:

        def make(folder="data", **variables):
            site = Site(tmp_path / folder, **variables)
            sites.callback(site.stop)
            return site

        yield make


@pytest.fixture
def site(database_url, make_site):
    """A site on the database under test, not started yet."""
    return make_site(DATABASE_URL=database_url)
