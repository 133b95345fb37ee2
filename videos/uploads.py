"""Takes videos in and out of the site."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import TemporaryUploadedFile
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from clipwell.celery import queue_if_possible
from videos import tasks
from videos.media import covers
from videos.media.ffmpeg import BadMedia
from videos.media.probe import probe
from videos.models import Privacy, Revision, Video

MOST_TAGS, LONGEST_TAG = 20, 50
TAG_SEPARATORS = re.compile(r"[,;\n\uff0c\uff1b\u3001\u060c]|(?:^|\s)#")


def upload_video(
    *,
    owner: User,
    file: TemporaryUploadedFile,
    title: str,
    description: str = "",
    tags: Iterable[str] = (),
    cover: "File[Any] | None" = None,
    privacy: str = Privacy.PUBLIC,
) -> Video:
    """Store an upload and queue its transcode. A refused upload leaves no row and no file."""
    revision = Revision(title=" ".join(title.split()), description=description)
    revision.tags = clean_tags(tags)
    with _blaming("file"):
        _check_size(file, settings.MAX_VIDEO_BYTES)
        probe(Path(file.temporary_file_path()))
    if cover is not None:
        with _blaming("cover"):
            _check_size(cover, covers.MOST_BYTES)
            cover = covers.make_cover(cover)

    video = Video(owner=owner, privacy=privacy)
    try:
        video.original = default_storage.save(f"{video.folder}/original", file)
        if cover is not None:
            revision.cover = default_storage.save(f"{video.folder}/cover.jpg", cover)
        save_new_video(video, revision)
    except BaseException:
        delete_files(video)
        raise
    transaction.on_commit(lambda: queue_if_possible(tasks.transcode, video.pk))
    return video


@transaction.atomic
def save_new_video(video: Video, revision: Revision) -> None:
    video.save()
    revision.video = video
    revision.save()
    video.revision = revision
    video.save(update_fields=["revision"])


@transaction.atomic
def delete_video(*, owner: User, public_id: str) -> None:
    # Locked, so that no feedback arrives between collecting the video's rows and deleting them.
    video = Video.objects.select_for_update().get(owner=owner, public_id=public_id)
    video.delete()
    transaction.on_commit(lambda: delete_files(video))


def delete_files(video: Video) -> None:
    with suppress(FileNotFoundError):
        for name in default_storage.listdir(video.folder)[1]:
            default_storage.delete(f"{video.folder}/{name}")
        default_storage.delete(video.folder)


def clean_tags(typed: Iterable[str]) -> list[str]:
    """Tags as people type them: with commas or hashes between, and perhaps twice."""
    tags: dict[str, str] = {}
    for part in TAG_SEPARATORS.split(unicodedata.normalize("NFC", ",".join(typed))):
        if tag := " ".join(part.split()).lstrip("#"):
            tags.setdefault(tag.casefold(), tag)
    if len(tags) > MOST_TAGS or any(len(tag) > LONGEST_TAG for tag in tags.values()):
        message = _("Use at most %(count)s tags of up to %(length)s characters, between commas.")
        raise ValidationError({"tags": message % {"count": MOST_TAGS, "length": LONGEST_TAG}})
    return list(tags.values())


def too_large_message(limit: int) -> str:
    return _("The file is larger than the limit of %(limit)s MB.") % {"limit": limit // 2**20}


def _check_size(file: "File[Any]", limit: int) -> None:
    if not file.size:
        raise BadMedia(_("The file is empty."))
    if file.size > limit:
        raise BadMedia(too_large_message(limit))


@contextmanager
def _blaming(field: str) -> Iterator[None]:
    try:
        yield
    except BadMedia as error:
        raise ValidationError({field: str(error)}) from None
