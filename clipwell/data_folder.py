"""What a site keeps in its data folder that the settings need before Django has started."""

import hashlib
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

LONGEST_SOCKET_PATH = 100  # the kernel's limit is 104 bytes on macOS and 108 on Linux


def prepare(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for name in ("run", "tmp"):
            (folder / name).mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"DATA_DIR {folder} cannot be used: {error.strerror}") from None


def secret_key(folder: Path) -> str:
    """The site's own key, made on first use."""
    path = folder / "secret-key"
    if not path.exists():
        # A link is made whole or not at all, so processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text().strip()


def redis_socket(folder: Path) -> Path:
    """Where the embedded Redis listens. Only this user can reach the socket's folder."""
    socket = folder / "run" / "redis.sock"
    if len(bytes(socket)) <= LONGEST_SOCKET_PATH:
        return socket
    # Named after the secret, so that another user cannot guess the name and take it first.
    nearby = Path("/tmp") / f"clipwell-{fingerprint(secret_key(folder), str(folder))}"
    nearby.mkdir(mode=0o700, exist_ok=True)
    if nearby.lstat().st_uid != os.getuid():
        raise ImproperlyConfigured(f"{nearby} belongs to another user; use a shorter DATA_DIR.")
    return nearby / "redis.sock"


def fingerprint(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:10]
