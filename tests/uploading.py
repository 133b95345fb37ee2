"""Uploads through the API, and looks at what an upload leaves on disk and in the queue."""

import base64
import json

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile

from clipwell.redis import connection
from videos.tasks import transcode


def as_upload(path, name=None):
    return SimpleUploadedFile(name or path.name, path.read_bytes())


def upload(person, path, *, name=None, cover=None, **details):
    files = {"file": as_upload(path, name)} | ({"cover": as_upload(cover)} if cover else {})
    return person.post("/api/v1/videos", {"title": "An upload"} | files | details)


def take_queued_transcodes():
    """The keys of the videos in the real queue, which is left empty."""
    keys = []
    while message := connection().rpop(f"{settings.REDIS_PREFIX}celery:transcode"):
        arguments, *_ = json.loads(base64.b64decode(json.loads(message)["body"]))
        keys += arguments
    return keys


def run_queued_transcodes():
    for key in take_queued_transcodes():
        transcode(key)


def upload_and_convert(person, path, **details):
    """The video as the API describes it once a worker has had its turn."""
    response = upload(person, path, **details)
    assert response.status_code == 201, response.content
    run_queued_transcodes()
    return person.get(f"/api/v1/videos/{response.json()['id']}").json()


def stored_files():
    """The names of all media files, finished or temporary."""
    folders = settings.MEDIA_ROOT, settings.DATA_DIR / "tmp"
    return sorted(path.name for folder in folders for path in folder.rglob("*") if path.is_file())
