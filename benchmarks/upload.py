"""Sends 1 GB to a real web server over a connection that is cut three times. Needs Linux."""

import hashlib
import http.client
import random
import re
import socket
import struct
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from django.test import override_settings

from accounts.models import User
from accounts.tokens import issue_token
from operations.launch.site import commands
from videos.models import Video

MEGABYTE = 2**20
CUTS_AT = (0.23, 0.5, 0.87)


def run(megabytes: int = 1024) -> dict[str, Any]:
    token = issue_token(User.objects.create(username="upload-benchmark"))
    with tempfile.TemporaryDirectory() as folder, _web_server() as (port, pid):
        client = Client(port, token)
        client.upload(_film(Path(folder) / "warm-up.mp4", 1), cuts_at=())
        film = _film(Path(folder) / "film.mp4", megabytes)
        before, started = _memory(pid, "VmRSS"), time.perf_counter()
        resumed_at = client.upload(film, CUTS_AT)
        seconds = time.perf_counter() - started
        with film.open("rb") as sent, Video.objects.latest("pk").original.open() as stored:
            digests = [hashlib.file_digest(file, "sha256").digest() for file in (sent, stored.file)]
        return {
            "MB": round(film.stat().st_size / MEGABYTE),
            "resumed at MB": [round(offset / MEGABYTE, 1) for offset in resumed_at],
            "checksum matches": digests[0] == digests[1],
            "seconds": round(seconds, 1),
            "peak growth of the web processes, MB": round(_memory(pid, "VmHWM") - before, 1),
        }


class Client:
    def __init__(self, port: int, token: str) -> None:
        self._port = port
        self._headers = {"Authorization": f"Bearer {token}", "Tus-Resumable": "1.0.0"}

    def upload(self, film: Path, cuts_at: tuple[float, ...]) -> list[int]:
        """The offsets from which it had to go on."""
        size = film.stat().st_size
        url = self._ask("POST", "/api/v1/uploads", {"Upload-Length": str(size)})["Location"]
        offsets = [0]
        for stop in [*(int(size * share) for share in cuts_at), size]:
            self._send(url, film, offsets[-1], stop)
            offsets.append(self._settled_offset(url))
        assert offsets.pop() == size
        fields = {"title": "Benchmark", "upload": url.rpartition("/")[2]}
        part = '--b\r\nContent-Disposition: form-data; name="{}"\r\n\r\n{}\r\n'
        body = "".join(part.format(*field) for field in fields.items()) + "--b--\r\n"
        self._ask(
            "POST", "/api/v1/videos", {"Content-Type": "multipart/form-data; boundary=b"}, body
        )
        return offsets[1:]

    def _send(self, url: str, film: Path, start: int, stop: int) -> None:
        """Promises all the rest of the file, and hangs up at `stop`."""
        size = film.stat().st_size
        headers = self._headers | {
            "Content-Type": "application/offset+octet-stream",
            "Content-Length": str(size - start),
            "Upload-Offset": str(start),
        }
        with closing(self._connect()) as connection, film.open("rb") as file:
            connection.request("PATCH", url, headers=headers)
            connection.sock.sendfile(file, start, stop - start)
            if stop == size:
                assert connection.getresponse().status == 204

    def _settled_offset(self, url: str) -> int:
        """The server may still be storing what came before the cut."""
        offsets = [-2, -1]
        while offsets[-1] != offsets[-2]:
            time.sleep(0.5)
            offsets.append(int(self._ask("HEAD", url, {})["Upload-Offset"]))
        return offsets[-1]

    def _ask(self, method: str, url: str, headers: dict[str, str], body: str = "") -> Any:
        with closing(self._connect()) as connection:
            connection.request(method, url, body, self._headers | headers)
            reply = connection.getresponse()
            assert reply.status < 300, reply.read()
            return reply.headers

    def _connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection("127.0.0.1", self._port, timeout=120)


def _film(path: Path, megabytes: int) -> Path:
    """A second of video, and then random bytes in a box that players skip."""
    picture = ["-f", "lavfi", "-i", "testsrc2=d=1"]
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", *picture, path], check=True)
    noise = random.Random(0)
    with path.open("ab") as file:
        file.write(struct.pack(">I4s", 8 + megabytes * MEGABYTE, b"free"))
        for _ in range(megabytes):
            file.write(noise.randbytes(MEGABYTE))
    return path


@contextmanager
def _web_server() -> Iterator[tuple[int, int]]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with override_settings(BIND_ADDRESS="127.0.0.1", PORT=port, WEB_WORKERS=1):
        server = subprocess.Popen(commands()["web server"])
    try:
        while server.poll() is None:
            with socket.socket() as attempt:
                if attempt.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield port, server.pid
    finally:
        server.terminate()
        server.wait()


def _memory(pid: int, figure: str) -> float:
    """Megabytes, of this process and all below it."""
    own = re.findall(rf"{figure}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]
    children = " ".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children"))
    return int(own) / 1024 + sum(_memory(int(child), figure) for child in children.split())
