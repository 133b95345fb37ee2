"""A real site, started with `./run` as its operator would, in a data folder of its own."""

import os
import re
import signal
import socket
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

import environ
import MySQLdb
import requests

RUN = str(Path(__file__).resolve().parent.parent / "run")
# Nothing else is passed on, so the developer's own settings cannot reach the site.
INHERITED = ("PATH", "HOME", "LANG", "LC_ALL", "TMPDIR", "PYTHON", "LD_LIBRARY_PATH")
PATIENCE_SECONDS = 120


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_for(condition, what):
    """The condition's first true value."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.05)
    return value


class Site:
    """`manage` works whether or not the site has been started."""

    def __init__(self, data_dir, **variables):
        self.data_dir = Path(data_dir)
        self.environment = {name: os.environ[name] for name in INHERITED if name in os.environ}
        self.environment |= {
            "ENV_FILE": os.devnull,
            "DATA_DIR": str(data_dir),
            "PORT": str(free_port()),
            "WEB_WORKERS": "1",
        } | {name: str(value) for name, value in variables.items()}
        self.url = f"http://127.0.0.1:{self.environment['PORT']}"
        self.process = None

    def run(self, *arguments):
        """`./run ARGUMENTS`, to its end."""
        return subprocess.run(
            [RUN, *map(str, arguments)],
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
        )

    def manage(self, *arguments):
        """The standard output of `./run manage ARGUMENTS`, which must succeed."""
        result = self.run("manage", *arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def start(self, *arguments):
        with tempfile.NamedTemporaryFile(dir=self._existing_parent(), delete=False) as log:
            self._log = Path(log.name)
            self.process = subprocess.Popen(
                [RUN, *arguments],
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                # Tests run as a background job would pass on that Ctrl-C is ignored.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        wait_for(lambda: self.url in self.output or self.process.poll() is not None, "the site")
        assert self.process.poll() is None, self.output
        return self

    def stop(self):
        """Presses Ctrl-C, and returns the exit status."""
        if self.process is None:
            return None
        self.process.send_signal(signal.SIGINT)
        try:
            return self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()

    @property
    def output(self):
        """All that the site has printed since its latest start."""
        return self._log.read_text()

    @property
    def admin_password(self):
        printed = re.search(r"Password: (\S+)", self.output)
        return printed and printed[1]

    def api(self, method, path, token=None, **options):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        with requests.Session() as session:
            session.trust_env = False  # a proxy cannot reach loopback
            url = f"{self.url}/api/v1/{path}"
            return session.request(method, url, headers=headers, timeout=60, **options)

    def query(self, sql):
        """The rows that the site's database answers with."""
        with closing(connect(self.environment.get("DATABASE_URL"), self.data_dir)) as database:
            cursor = database.cursor()
            cursor.execute(sql)
            return list(cursor.fetchall())

    def _existing_parent(self):
        return next(folder for folder in self.data_dir.parents if folder.exists())


def connect(database_url, data_dir=None):
    """To MySQL, or without a URL to the SQLite file in `data_dir`."""
    if not database_url:
        return sqlite3.connect(data_dir / "clipwell.sqlite3", timeout=60)
    parts = environ.Env.db_url_config(database_url)
    return MySQLdb.connect(
        user=parts["USER"],
        password=parts["PASSWORD"],
        database=parts["NAME"],
        port=parts["PORT"] or 0,
        host=parts["HOST"],
        **parts.get("OPTIONS", {}),
    )
