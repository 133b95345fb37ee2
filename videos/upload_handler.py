from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.core.files.uploadhandler import TemporaryFileUploadHandler

from videos.limits import too_large_message
from videos.media import captions, covers
from videos.revisions import MOST_CAPTIONS

ROOM_FOR_DETAILS = covers.MOST_BYTES + MOST_CAPTIONS * captions.MOST_BYTES + 2**20


class LimitedUploadHandler(TemporaryFileUploadHandler):
    """Streams uploads to disk, and refuses an oversized request before reading any of it."""

    def handle_raw_input(self, input_data: Any, meta: Any, length: int, *args: Any) -> None:
        if length > settings.MAX_VIDEO_BYTES + ROOM_FOR_DETAILS:
            raise RequestDataTooBig(too_large_message(settings.MAX_VIDEO_BYTES))

    def new_file(self, field_name: str, file_name: str, *args: Any, **kwargs: Any) -> None:
        # Django would end the temporary path with the sender's file extension.
        super().new_file(field_name, "upload", *args, **kwargs)
