"""Runs ffmpeg and ffprobe on files that strangers made."""

import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

# Playlists and concat scripts are left out: they would make ffmpeg open other files.
CONTAINERS = "mov,matroska,avi,mpegts,mpeg,gif,flv,asf,ogg"
HEARTBEAT_SECONDS = 10


class BadMedia(Exception):
    """The file itself is at fault, so trying again is pointless. The text is for its uploader."""


class ToolFailed(Exception):
    """The text is the end of the tool's log, for the operator."""


def reading(path: Path) -> list[str]:
    """The arguments that open this one file and nothing else."""
    return ["-protocol_whitelist", "file", "-format_whitelist", CONTAINERS, "-i", f"file:{path}"]


def run(
    tool: str, arguments: list[str], *, seconds: float, heartbeat: Callable[[], None] = lambda: None
) -> bytes:
    """The tool's standard output. It is killed if it overruns or if `heartbeat` raises."""
    deadline = time.monotonic() + seconds
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(
            [tool, "-v", "error", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
        ) as process,
    ):
        try:
            while True:
                try:
                    output, _ = process.communicate(timeout=HEARTBEAT_SECONDS)
                    break
                except subprocess.TimeoutExpired:
                    if time.monotonic() > deadline:
                        raise ToolFailed(f"{tool} ran for more than {seconds:.0f} s") from None
                    heartbeat()
        finally:
            process.kill()
        if process.returncode == 0:
            return output
        log.seek(max(0, log.tell() - 1000))
        message = log.read().decode(errors="replace").strip()
    # The machine's faults, which another attempt may not meet: a signal, or a full disk.
    if process.returncode < 0 or process.returncode == 255 or "No space left" in message:
        raise OSError(f"{tool} was stopped ({process.returncode}): {message}")
    raise ToolFailed(message)
