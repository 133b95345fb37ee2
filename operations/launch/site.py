"""Runs a whole site: the web server, the Celery workers and one beat."""

import fcntl
import http.client
import os
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from django.conf import settings
from django.core.management import CommandError
from django.db import connections

from operations.launch import embedded_redis
from operations.launch.locks import file_lock
from operations.launch.supervisor import Supervisor

# Each worker would spend eight lines on what `serve` says in one.
HUSH_ROOT_WARNINGS = [
    "-Wignore:You're running the worker with superuser privileges",
    "-Wignore:An entry for the specified gid or egid was not found",
]


@contextmanager
def sole_site() -> Iterator[None]:
    """Refuses a second site on this data folder, or on this port."""
    with ExitStack() as held:
        try:
            held.enter_context(file_lock("site", fcntl.LOCK_EX | fcntl.LOCK_NB))
        except BlockingIOError:
            raise CommandError(f"A site is already running from {settings.DATA_DIR}.") from None
        # granian would share the port with another granian, and say nothing.
        address = (settings.BIND_ADDRESS, settings.PORT)
        family = socket.AF_INET6 if ":" in settings.BIND_ADDRESS else socket.AF_INET
        try:
            socket.create_server(address, family=family).close()
        except (OSError, OverflowError) as error:
            raise CommandError(f"{error}. Choose another with PORT=8001.") from None
        yield


def serve() -> None:
    """Until Ctrl-C, SIGTERM or the terminal closing."""
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stop.set())
    if os.geteuid() == 0:
        print("Running as root. Give a public site a user of its own.", file=sys.stderr)
    connections.close_all()
    announced = False
    with Supervisor(commands()) as supervisor:
        while not stop.wait(1 if announced else 0.1):
            embedded_redis.ensure_started()
            supervisor.restart_the_dead()
            if not announced and _is_serving():
                print(f"Clipwell is at {settings.SITE_URL}  (Ctrl-C stops it)", flush=True)
                if settings.DEMO:
                    print(f"The demo household's TV is at {settings.SITE_URL}/tv/demo", flush=True)
                announced = True


def commands() -> dict[str, list[str]]:
    python = [sys.executable, "-P"]
    celery = [*python, *HUSH_ROOT_WARNINGS, "-m", "celery", "--app=clipwell.celery", "--quiet"]
    worker = [*celery, "worker", "--without-gossip", "--without-mingle", "--without-heartbeat"]
    return {
        "web server": [
            *(*python, "-m", "granian", "clipwell.wsgi:application"),
            *("--interface=wsgi", "--no-ws", "--log-level=error", "--respawn-failed-workers"),
            *(f"--host={settings.BIND_ADDRESS}", f"--port={settings.PORT}"),
            *(f"--workers={settings.WEB_WORKERS}", "--blocking-threads=4"),
            "--workers-kill-timeout=3",
        ],
        # Niced, so that pages stay quick while a model trains or a video converts.
        "worker": ["nice", *worker, "--hostname=tasks@%h", "--queues=celery", "--concurrency=2"],
        "transcoder": [
            *("nice", *worker, "--hostname=transcode@%h", "--queues=transcode", "--concurrency=1")
        ],
        # Apart and at the lowest priority, so that no new upload waits for further sizes.
        "renditions worker": [
            *("nice", "-n19", *worker, "--hostname=renditions@%h", "--queues=renditions"),
            "--concurrency=1",
        ],
        "scheduler": ["nice", *celery, "beat", f"--schedule={settings.DATA_DIR}/run/schedule"],
    }


def _is_serving() -> bool:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.BIND_ADDRESS, settings.BIND_ADDRESS)
    try:
        with closing(http.client.HTTPConnection(host, settings.PORT, timeout=2)) as server:
            server.request("GET", "/healthz", headers={"Host": "localhost"})
            return server.getresponse().status == 200
    except (OSError, http.client.HTTPException):
        return False
