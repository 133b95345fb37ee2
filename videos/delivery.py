"""Serves a video's files to those who may see it, with the byte ranges that seeking needs."""

from collections.abc import Iterator

from django.core.files.storage import default_storage
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.cache import get_conditional_response
from django.views.decorators.http import require_safe
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from werkzeug.http import parse_range_header

from accounts.authentication import BearerAuthentication
from videos.models import Processing
from videos.visibility import watchable_by

PIECE = 2 * 2**20
CACHE_CONTROL = "private, max-age=60"  # so a takedown reaches every browser within a minute


@require_safe
def video_file(request: HttpRequest, public_id: str) -> HttpResponseBase:
    return _send(request, _stored_name(request, public_id, "mp4"), "video/mp4")


@require_safe
def cover_file(request: HttpRequest, public_id: str) -> HttpResponseBase:
    name = _stored_name(request, public_id, "revision__cover", "poster")
    return _send(request, name, "image/jpeg")


def _stored_name(request: HttpRequest, public_id: str, *columns: str) -> str:
    """The first of these columns that names a file."""
    try:
        by_token = BearerAuthentication().authenticate(Request(request))
    except AuthenticationFailed:
        raise Http404 from None
    videos = watchable_by(by_token[0] if by_token else request.user)
    ready = videos.filter(processing=Processing.READY).values_list(*columns)
    return str(next(filter(None, get_object_or_404(ready, public_id=public_id))))


def _send(request: HttpRequest, name: str, content_type: str) -> HttpResponseBase:
    try:
        size = default_storage.size(name)
    except FileNotFoundError:
        raise Http404 from None
    etag = f'"{name.rpartition("/")[2]}-{size}"'  # stored files are never rewritten
    headers = {"Accept-Ranges": "bytes", "ETag": etag, "Cache-Control": CACHE_CONTROL}
    if unchanged := get_conditional_response(request, etag, response=None):
        for header, value in headers.items():
            unchanged[header] = value
        return unchanged

    status, start, end = 200, 0, size
    wanted = parse_range_header(request.headers.get("Range"))
    same_file = request.headers.get("If-Range", etag) == etag
    if wanted and wanted.units == "bytes" and len(wanted.ranges) == 1 and same_file:
        if wanted.ranges[0][0] < -size:
            wanted.ranges = [(0, None)]
        if not (span := wanted.range_for_length(size)):
            return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
        status, (start, end) = 206, span
        # A player stops reading once its buffer is full, which would hold a web thread for as
        # long as the tab is open. Given one piece, it asks for the next when it wants it.
        if request.headers.get("Sec-Fetch-Dest") == "video":
            end = min(end, start + PIECE)
        headers["Content-Range"] = f"bytes {start}-{end - 1}/{size}"

    headers |= {"Content-Length": str(end - start), "Content-Type": content_type}
    pieces = _pieces(name, start, end if request.method == "GET" else start)
    reply = HttpResponse if end - start <= PIECE else StreamingHttpResponse
    return reply(pieces, status=status, headers=headers)


def _pieces(name: str, start: int, end: int) -> Iterator[bytes]:
    with default_storage.open(name) as file:
        file.seek(start)
        for position in range(start, end, PIECE):
            yield file.read(min(PIECE, end - position))


urlpatterns = [
    path("<slug:public_id>/video.mp4", video_file),
    path("<slug:public_id>/cover.jpg", cover_file),
]
