"""Puts a video's files into storage, and takes them out again."""

import errno
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage

from videos.media.covers import JPEG, Cover

DISK_FULL = (errno.ENOSPC, errno.EDQUOT)


class NewFiles:
    """A context whose saved files stay only if it ends without an error."""

    def __init__(self, folder: str) -> None:
        # Two writers never share a name, so the one that loses removes only its own files.
        self._prefix = f"{folder}/{secrets.token_hex(4)}-"
        self._names: list[str] = []

    def __enter__(self) -> "NewFiles":
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        for name in self._names if error_type else []:
            default_storage.delete(name)

    def save(self, name: str, content: "File[Any] | bytes") -> str:
        self._names.append(self._prefix + name)  # first, because a full disk leaves half a file
        file = ContentFile(content) if isinstance(content, bytes) else content
        return default_storage.save(self._prefix + name, file)

    def copy(self, path: Path) -> str:
        with path.open("rb") as content:
            return self.save(path.name, File(content))

    def save_cover(self, cover: Cover) -> str:
        """The name of the JPEG. The smaller sizes are its siblings."""
        return {name: self.save(name, content) for name, content in cover.files.items()}[JPEG]


def sibling(name: str, other: str) -> str:
    """The stored name of `other`, which one `NewFiles` saved together with `name`."""
    folder, _, file = name.rpartition("/")
    return f"{folder}/{file.partition('-')[0]}-{other}"


def on_local_disk() -> bool:
    return isinstance(default_storage, FileSystemStorage)


def local_path(name: str, scratch: Path) -> Path:
    """Where ffmpeg can read a stored file: in place, or as a copy in `scratch`."""
    if on_local_disk():
        return Path(default_storage.path(name))
    copy = scratch / f"stored-{Path(name).name}"
    with default_storage.open(name) as stored, copy.open("wb") as file:
        shutil.copyfileobj(stored, file)
    return copy


def delete_old_scratch() -> None:
    """What killed processes left in the temporary folder. No live work is a day old."""
    yesterday = time.time() - 24 * 3600
    for path in Path(settings.FILE_UPLOAD_TEMP_DIR).iterdir():
        with suppress(FileNotFoundError):
            if path.lstat().st_mtime < yesterday:
                (shutil.rmtree if path.is_dir() else Path.unlink)(path)


def delete_folder(folder: str) -> None:
    with suppress(FileNotFoundError):
        for name in default_storage.listdir(folder)[1]:
            default_storage.delete(f"{folder}/{name}")
        default_storage.delete(folder)
