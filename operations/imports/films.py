"""Uploads files from this machine, and converts them here, so that no worker is needed."""

import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import TypedDict

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage

from accounts.models import User
from moderation.services import approve_as_operator
from videos import jobs, processing, tasks
from videos.cards import Status, one_card
from videos.files import on_local_disk
from videos.models import Job, Revision, Video
from videos.revisions import Draft
from videos.uploads import upload_video

POLL_SECONDS = 0.2


class Outcome(TypedDict):
    file: str
    id: str | None
    status: Status
    error: str | None
    renditions: list[str]


def files_among(paths: Iterable[Path]) -> list[Path]:
    """Folders give all their files at any depth, except hidden ones."""
    files = []
    for path in paths:
        inside = sorted(path.rglob("*")) if path.is_dir() else None
        if inside is None:
            files.append(path)
        for file in inside or []:
            hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
            if file.is_file() and not hidden:
                files.append(file)
    return list(dict.fromkeys(files))


def import_film(path: Path, *, owner: User, approve: bool) -> Outcome:
    name = os.fsencode(path).decode(errors="replace")  # a file's name need not be text
    refused: Outcome = {
        "file": name,
        "id": None,
        "status": "failed",
        "error": None,
        "renditions": [],
    }
    title = Path(name).stem.strip()[: Revision.TITLE_LENGTH] or "Untitled"
    if not path.is_file():
        return refused | {"error": "There is no such file."}
    try:
        with path.absolute().open("rb") as file:
            video = upload_video(owner=owner, file=File(file), draft=Draft(title=title))
    except ValidationError as error:
        return refused | {"error": " ".join(error.messages)}
    except OSError as error:
        return refused | {"error": error.strerror or str(error)}

    _convert(video)
    row = Video.objects.filter(pk=video.pk)
    if approve and one_card(row, video.public_id)["status"] == "in_review":
        approve_as_operator(public_id=video.public_id, revision=1)
    card = one_card(row, video.public_id)
    failed_step = Job.objects.filter(video=video).values_list("reason", flat=True).first()
    locate = default_storage.path if on_local_disk() else default_storage.url
    return {
        "file": name,
        "id": video.public_id,
        "status": card["status"],
        "error": card["reason"] or failed_step,
        "renditions": [locate(rendition["mp4"]) for rendition in row.get().renditions],
    }


def _convert(video: Video) -> None:
    """A running site's worker may take a step first, and is then waited for."""
    while job := Job.objects.filter(video=video, state__in=jobs.UNFINISHED).first():
        if not processing.process(video.pk, job.step):
            time.sleep(POLL_SECONDS)
            tasks.sweep_transcodes()
