import os
import secrets
import shutil
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.running_site import PATIENCE_SECONDS, Site, connect

OFFLINE = [
    *("--disable-background-networking", "--disable-component-update"),
    *("--disable-sync", "--disable-quic"),
]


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


@pytest.fixture
def complaints():
    """Whatever any page has logged as an error."""
    return []


@pytest.fixture
def open_browser(site, complaints):
    """Opens a page with cookies of its own."""
    installed = shutil.which("chromium")
    which = {"executable_path": installed} if installed else {"channel": "chromium"}
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)

    def note_error(message):
        if message.type == "error":
            complaints.append(f"{message.text} at {message.location['url']}")

    def open_page():
        page = browser.new_context(base_url=site.url).new_page()
        page.on("console", note_error)
        page.on("pageerror", complaints.append)
        return page

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(args=OFFLINE, **which)
        yield open_page
        browser.close()
