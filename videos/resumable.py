"""Receives a file in parts, which lie in storage, so that any web process can take the next."""

import shutil
import tempfile
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import TemporaryUploadedFile
from django.db import transaction
from django.db.models import QuerySet
from django.http import UnreadablePostError
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from videos import limits
from videos.files import NewFiles, delete_folder
from videos.models import Part, Upload

LIFETIME = timedelta(hours=24)  # from the last byte
MOST_UNFINISHED = 100
READ_BYTES, PART_BYTES = 2**16, 32 * 2**20


class WrongOffset(Exception):
    """The upload does not stand where the sender thinks: another request has moved it."""


def uploads_of(owner: User) -> QuerySet[Upload]:
    return Upload.objects.filter(owner=owner, expires_at__gt=timezone.now())


@transaction.atomic
def begin(*, owner: User, length: int, metadata: str = "") -> Upload:
    limits.check_size(length, settings.MAX_VIDEO_BYTES)
    limits.reserve(owner, length)
    if uploads_of(owner).filter(video=None).count() >= MOST_UNFINISHED:
        message = _("You have %(count)s unfinished uploads. Send or remove some first.")
        raise limits.TooLarge(message % {"count": MOST_UNFINISHED})
    return Upload.objects.create(
        owner=owner, length=length, metadata=metadata, expires_at=_expiry()
    )


def append(upload: Upload, *, offset: int, length: int, read: Callable[[int], bytes]) -> None:
    """Store `length` more bytes, or as many as arrive before the connection breaks."""
    if offset != upload.offset:
        raise WrongOffset
    if (end := offset + length) > upload.length:
        raise limits.TooLarge(_("The request goes past the length that the upload stated."))
    while wanted := min(PART_BYTES, end - upload.offset):
        with tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR) as part:
            if received := _receive(read, part, wanted):
                _keep(upload, part, received)
        if received < wanted:
            break


def joined(upload: Upload) -> TemporaryUploadedFile:
    file = TemporaryUploadedFile("upload", None, 0, None)
    for name in upload.parts.order_by("offset").values_list("file", flat=True):
        with default_storage.open(name) as part:
            shutil.copyfileobj(part, file)
    file.flush()
    file.size = file.tell()
    if file.size != upload.length:
        raise FileNotFoundError(f"The parts of upload {upload} are gone.")
    file.seek(0)
    return file


def delete_parts(upload: Upload) -> None:
    upload.parts.all().delete()
    delete_folder(upload.folder)


def delete(upload: Upload) -> None:
    # Expired first, so that no part is added, and a crash leaves the rest to `delete_expired`.
    row = Upload.objects.filter(pk=upload.pk)
    row.update(expires_at=timezone.now())
    delete_parts(upload)
    row.delete()


def delete_expired() -> None:
    for upload in Upload.objects.filter(expires_at__lte=timezone.now()):
        delete(upload)


def _receive(read: Callable[[int], bytes], part: IO[bytes], wanted: int) -> int:
    try:
        while piece := read(min(READ_BYTES, wanted - part.tell())):
            part.write(piece)
    except UnreadablePostError:
        pass  # what came before the break is kept
    return part.tell()


def _keep(upload: Upload, part: IO[bytes], size: int) -> None:
    offset, expiry = upload.offset, _expiry()
    part.flush()
    with NewFiles(upload.folder) as files:
        name = files.save(str(offset), File(part))
        with transaction.atomic():
            # Conditional, because a request that its sender gave up on may still be running.
            unmoved = Upload.objects.filter(
                pk=upload.pk, offset=offset, expires_at__gt=timezone.now()
            )
            if not unmoved.update(offset=offset + size, expires_at=expiry):
                raise WrongOffset
            Part.objects.create(upload=upload, offset=offset, file=name)
    upload.offset, upload.expires_at = offset + size, expiry


def _expiry() -> datetime:
    return timezone.now() + LIFETIME
