"""Keeps a few programs running until it is told to stop, and then leaves none behind."""

import ctypes
import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Self

logger = logging.getLogger(__name__)

GRACE_SECONDS = 6
RESTART_SECONDS = 2
PR_SET_PDEATHSIG = 1


class Supervisor:
    def __init__(self, commands: Mapping[str, list[str]]) -> None:
        self._commands = commands
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        self._started_at: dict[str, float] = {}

    def __enter__(self) -> Self:
        for name in self._commands:
            self._start(name)
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._processes.values():
            process.terminate()
        deadline = time.monotonic() + GRACE_SECONDS
        for process in self._processes.values():
            with suppress(subprocess.TimeoutExpired):
                process.wait(max(0, deadline - time.monotonic()))
            _kill_group(process)

    def restart_the_dead(self) -> None:
        for name, process in self._processes.items():
            rested = time.monotonic() - self._started_at[name] > RESTART_SECONDS
            if process.poll() is not None and rested:
                logger.error("The %s stopped (%s) and is started again.", name, process.returncode)
                _kill_group(process)
                self._start(name)

    def _start(self, name: str) -> None:
        # Each leads a process group, which Ctrl-C does not reach but which can be ended whole.
        self._processes[name] = subprocess.Popen(
            self._commands[name],
            stdin=subprocess.DEVNULL,
            start_new_session=True,
            preexec_fn=_stop_with_parent,
        )
        self._started_at[name] = time.monotonic()


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _stop_with_parent() -> None:
    """So that a supervisor that is killed outright leaves no server holding the port."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)
