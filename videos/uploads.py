"""Takes videos in and out of the site."""

from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from videos import jobs, limits, resumable, tasks
from videos.files import NewFiles, delete_folder
from videos.media.probe import probe
from videos.models import Caption, Job, Privacy, Revision, Upload, Video
from videos.revisions import Draft, blaming


class AlreadySubmitted(Exception):
    pass


def upload_video(
    *, owner: User, file: "File[Any]", draft: Draft, privacy: str = Privacy.PUBLIC
) -> Video:
    """Store a file that lies on disk, and queue its conversion. A refusal leaves nothing."""
    with blaming("file"):
        limits.check_size(file.size, settings.MAX_VIDEO_BYTES)
        limits.check_quota(owner, file.size)
    return _create(Video(owner=owner, privacy=privacy), file, draft)


def submit_upload(*, owner: User, upload_id: str, draft: Draft, privacy: str) -> Video:
    """Make a video of a finished resumable upload. Asking again gives the same video."""
    upload = resumable.uploads_of(owner).filter(public_id=upload_id).first()
    if upload is None:
        raise ValidationError({"upload": _("This upload has expired. Send the file again.")})
    if upload.offset < upload.length:
        raise ValidationError({"upload": _("Part of the file has not arrived yet.")})
    if upload.video:
        return upload.video
    try:
        with resumable.joined(upload) as file:
            video = _create(Video(owner=owner, privacy=privacy), file, draft, upload)
    except (AlreadySubmitted, FileNotFoundError):
        # A request sent twice: the other one has used the parts.
        return Video.objects.get(upload=upload)
    resumable.delete_parts(upload)
    return video


def retry_conversion(*, owner: User, public_id: str) -> bool:
    """False if the video has no failed step that another try could mend."""
    if job := jobs.restart_failed(Video.objects.get(owner=owner, public_id=public_id)):
        tasks.announce(job)
    return job is not None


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
    transaction.on_commit(lambda: delete_folder(video.folder))


def _create(video: Video, file: "File[Any]", draft: Draft, upload: Upload | None = None) -> Video:
    assert video.owner
    assert file.file
    with blaming("file"), NewFiles(video.folder) as files:
        film = probe(Path(file.file.name))
        video.size = file.size
        video.original = files.save(f"original.{film.extension}", file)
        draft.store_cover(files)
        with transaction.atomic():
            limits.reserve(video.owner, 0 if upload else video.size)  # an upload has its room
            save_new_video(video, draft.revision)
            if upload and not Upload.objects.filter(pk=upload.pk, video=None).update(video=video):
                raise AlreadySubmitted
            Caption.objects.bulk_create(draft.captions)
            job = Job.objects.create(video=video, step=Job.Step.PLAYABLE)
    transaction.on_commit(lambda: tasks.announce(job))
    return video
