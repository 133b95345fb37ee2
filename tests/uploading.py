"""Uploads through the API, and looks at what an upload leaves on disk and in the queue."""

import base64
import json
import re
from datetime import timedelta

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from clipwell.redis import connection
from videos.models import Job
from videos.tasks import add_renditions, transcode

PLAYABLE_FILES = [
    *("96p.mp4", "cover-180.webp", "cover-360.webp", "cover.jpg", "original.mp4", "storyboard.jpg")
]


def as_upload(path, name=None):
    return SimpleUploadedFile(name or path.name, path.read_bytes())


def upload(person, path, *, name=None, cover=None, **details):
    files = {"file": as_upload(path, name)} | ({"cover": as_upload(cover)} if cover else {})
    return person.post("/api/v1/videos", {"title": "An upload"} | files | details)


def take_queued_transcodes(queue="transcode"):
    """The keys of the videos in the real queue, which is left empty."""
    keys = []
    while message := connection().rpop(f"{settings.REDIS_PREFIX}celery:{queue}"):
        arguments, *_ = json.loads(base64.b64decode(json.loads(message)["body"]))
        keys += arguments
    return keys


def run_queued_transcodes():
    for key in take_queued_transcodes():
        transcode(key)


def run_queued_renditions():
    for key in take_queued_transcodes("renditions"):
        add_renditions(key)


def let_time_pass(**fields):
    Job.objects.update(touched_at=timezone.now() - timedelta(minutes=3), **fields)


def tus(person, method, url="/api/v1/uploads", body=b"", **headers):
    headers = {"Tus_Resumable": "1.0.0"} | headers
    named = {name.replace("_", "-"): str(value) for name, value in headers.items()}
    return person.generic(method, url, body, "application/offset+octet-stream", headers=named)


def upload_and_convert(person, path, **details):
    """The video as the API describes it once a worker has had its turn."""
    response = upload(person, path, **details)
    assert response.status_code == 201, response.content
    run_queued_transcodes()
    return person.get(f"/api/v1/videos/{response.json()['id']}").json()


def stored_files():
    """The names of all media files, finished or temporary."""
    folders = settings.MEDIA_ROOT, settings.DATA_DIR / "tmp"
    paths = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return sorted(re.sub("^[0-9a-f]{8}-", "", path.name) for path in paths)
