"""Runs ffmpeg and ffprobe on files that strangers made."""

import errno
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, NamedTuple

from django.conf import settings
from django.utils.translation import gettext as _

# Playlists and concat scripts are left out: they would make ffmpeg open other files.
CONTAINERS = "mov,matroska,avi,mpegts,mpeg,gif,flv,asf,ogg"
# As said by ffmpeg, by x264, by the loader, and by a thread that gets no stack.
OUT_OF_MEMORY = ("Cannot allocate", "malloc of size", "failed to map", "temporarily unavailable")
POLL_SECONDS = 0.5
INTERRUPTED = 255  # ffmpeg's status after a signal that it could catch

# Is told how many seconds of film are written. It stops the tool by raising.
Watcher = Callable[[float], None]


class BadMedia(Exception):
    """The file cannot be used. The text is for its uploader."""


class GaveUp(BadMedia):
    """The file was not converted, but the server may be at fault, so it is kept for a retry."""


class ToolFailed(Exception):
    """The text is the end of the tool's log, for the operator."""


class Result(NamedTuple):
    output: bytes
    complaints: str


def unwatched(seconds: float) -> None:
    """The watcher of work that nobody follows."""


def reading(path: Path) -> list[str]:
    """The arguments that open this one file and nothing else."""
    return ["-protocol_whitelist", "file", "-format_whitelist", CONTAINERS, "-i", f"file:{path}"]


def run(tool: str, arguments: list[str], *, seconds: float, watch: Watcher = unwatched) -> Result:
    """The tool is killed if it overruns, if `watch` raises, or if this process dies."""
    deadline = time.monotonic() + seconds
    with tempfile.TemporaryFile() as log, tempfile.NamedTemporaryFile() as progress:
        reporting = ["-y", "-progress", f"file:{progress.name}"] if tool == "ffmpeg" else []
        command = [*_confinement(), tool, "-v", "error", *reporting, *arguments]
        with subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log
        ) as process:
            try:
                output = _wait(process, deadline, progress, watch)
            finally:
                process.kill()
        log.seek(max(0, log.tell() - 1000))
        complaints = log.read().decode(errors="replace").strip()

    # Looked for first, because ffmpeg may report success after failing to end its file.
    if "No space left" in complaints:
        raise OSError(errno.ENOSPC, complaints)
    if process.returncode == 0:
        return Result(output, complaints)
    if any(sign in complaints for sign in OUT_OF_MEMORY):
        raise GaveUp(_("Converting the video needs more memory than the server allows."))
    # The machine's faults, which another attempt may not meet. 127: the tool did not start.
    if process.returncode in (INTERRUPTED, 127) or process.returncode < 0:
        raise OSError(f"{tool} was stopped ({process.returncode}): {complaints}")
    raise ToolFailed(complaints)


def _confinement() -> list[str]:
    if sys.platform != "linux":
        return []
    return ["setpriv", "--pdeathsig=KILL", "prlimit", f"--data={settings.FFMPEG_MEMORY_BYTES}"]


def _wait(
    process: "subprocess.Popen[bytes]", deadline: float, progress: IO[bytes], watch: Watcher
) -> bytes:
    written = 0.0
    while (left := deadline - time.monotonic()) > 0:
        try:
            return process.communicate(timeout=min(left, POLL_SECONDS))[0]
        except subprocess.TimeoutExpired:
            for line in progress:
                if (microseconds := line.removeprefix(b"out_time_us=").strip()).isdigit():
                    written = max(written, int(microseconds) / 10**6)
            watch(written)
    raise GaveUp(_("Converting the video took longer than the server allows."))
