"""The tus 1.0 protocol for resumable uploads, with creation, expiration and termination."""

import re
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest
from django.urls import path
from django.utils.http import http_date
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import exceptions, status
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api import account
from clipwell.api.errors import Conflict
from clipwell.api.schema import replies
from videos import limits, resumable
from videos.api import StoringView
from videos.media.ffmpeg import BadMedia
from videos.models import Upload

VERSION = "1.0.0"
PART_TYPE = "application/offset+octet-stream"
METADATA = re.compile(r"[ -~]{0,4096}")


class OtherVersion(exceptions.APIException):
    status_code = status.HTTP_412_PRECONDITION_FAILED
    default_detail = f"Send the header Tus-Resumable: {VERSION}."


def headers(*numbers: str) -> list[OpenApiParameter]:
    return [
        OpenApiParameter("Tus-Resumable", str, "header", required=True, enum=[VERSION]),
        *(OpenApiParameter(name, int, "header", required=True) for name in numbers),
    ]


class TusView(StoringView):
    def check_permissions(self, request: Request) -> None:
        if request.method != "OPTIONS":
            super().check_permissions(request)
            if request.headers.get("Tus-Resumable") != VERSION:
                raise OtherVersion

    def options(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Response:
        offer = {
            "Tus-Extension": "creation,expiration,termination",
            "Tus-Max-Size": str(settings.MAX_VIDEO_BYTES),
        }
        return Response(status=204, headers=offer)

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, limits.TooLarge):
            exc = RequestDataTooBig(str(exc))
        elif isinstance(exc, BadMedia):
            exc = exceptions.ParseError(str(exc))
        elif isinstance(exc, resumable.WrongOffset):
            exc = Conflict(_("The upload is at another offset. Ask for it with HEAD."))
        return super().handle_exception(exc)

    @property
    def default_response_headers(self) -> dict[str, str]:
        tus = {"Tus-Resumable": VERSION, "Tus-Version": VERSION, "Cache-Control": "no-store"}
        return super().default_response_headers | tus


class Uploads(TusView):
    @extend_schema(request=None, parameters=headers("Upload-Length"), responses=replies(None, 201))
    def post(self, request: Request) -> Response:
        """Begin a tus upload. When it is whole, give the end of its `Location` to `POST videos`."""
        metadata = request.headers.get("Upload-Metadata", "")
        if not METADATA.fullmatch(metadata):
            raise exceptions.ParseError(_("Upload-Metadata may have 4096 ASCII characters."))
        length = _number(request, "Upload-Length")
        upload = resumable.begin(owner=account(request), length=length, metadata=metadata)
        location = {"Location": f"{request.path}/{upload.public_id}"}
        return Response(status=201, headers=_state(upload) | location)


class OneUpload(TusView):
    def head(self, request: Request, id: str) -> Response:
        """`Upload-Offset` says how much has arrived."""
        upload = resumable.uploads_of(account(request)).get(public_id=id)
        metadata = {"Upload-Metadata": upload.metadata} if upload.metadata else {}
        return Response(headers=_state(upload) | metadata)

    @extend_schema(
        request={PART_TYPE: OpenApiTypes.BINARY},
        parameters=headers("Upload-Offset"),
        responses=replies(None, 204),
    )
    def patch(self, request: Request, id: str) -> Response:
        """Send more of the file. What arrives before a connection breaks is kept."""
        upload = resumable.uploads_of(account(request)).get(public_id=id)
        if request.content_type != PART_TYPE:
            raise exceptions.UnsupportedMediaType(request.content_type)
        offset, length = _number(request, "Upload-Offset"), _number(request, "Content-Length")
        resumable.append(upload, offset=offset, length=length, read=request.read)
        return Response(status=204, headers=_state(upload))

    @extend_schema(parameters=headers(), responses=replies(None, 204))
    def delete(self, request: Request, id: str) -> Response:
        """Give an upload up."""
        resumable.delete(resumable.uploads_of(account(request)).get(public_id=id))
        return Response(status=204)


def _number(request: Request, header: str) -> int:
    if not re.fullmatch("[0-9]{1,18}", text := request.headers.get(header, "")):
        raise exceptions.ParseError(_("%(header)s must be a number of bytes.") % {"header": header})
    return int(text)


def _state(upload: Upload) -> dict[str, str]:
    return {
        "Upload-Offset": str(upload.offset),
        "Upload-Length": str(upload.length),
        "Upload-Expires": http_date(upload.expires_at.timestamp()),
    }


urlpatterns = [
    path("uploads", Uploads.as_view()),
    path("uploads/<slug:id>", OneUpload.as_view()),
]
