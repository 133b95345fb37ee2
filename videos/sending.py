"""Gets a stored file to a client: by a signed link, by nginx, or else from Python."""

from collections.abc import Iterator
from typing import Any, cast

from django.conf import settings
from django.core.files.storage import default_storage
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.cache import get_conditional_response
from werkzeug.http import parse_range_header

from videos.files import on_local_disk

PIECE = 2 * 2**20
CACHE_CONTROL = "private, max-age=60"  # so a takedown reaches every browser within a minute


def send(request: HttpRequest, name: str, content_type: str, save_as: str = "") -> HttpResponseBase:
    headers = {"Content-Type": content_type, "Cache-Control": CACHE_CONTROL}
    if save_as:
        headers["Content-Disposition"] = f'attachment; filename="{save_as}"'
    if not on_local_disk():
        return _redirect_to_store(request, name, headers)
    if location := settings.NGINX_MEDIA_LOCATION:
        return HttpResponse(
            headers=headers | {"X-Accel-Redirect": f"{location.rstrip('/')}/{name}"}
        )
    return _send_bytes(request, name, headers)


def send_text(text: str | bytes, content_type: str) -> HttpResponse:
    return HttpResponse(text, content_type, headers={"Cache-Control": CACHE_CONTROL})


def _redirect_to_store(request: HttpRequest, name: str, headers: dict[str, str]) -> HttpResponse:
    overrides = {f"Response{header.replace('-', '')}": value for header, value in headers.items()}
    seconds = settings.MEDIA_LINK_SECONDS
    link = cast(Any, default_storage).url(name, overrides, seconds, request.method)
    # Remembered for less long than the link lives, so that no browser follows a dead one.
    remembered = f"private, max-age={min(60, seconds // 2)}"
    return HttpResponse(status=302, headers={"Location": link, "Cache-Control": remembered})


def _send_bytes(request: HttpRequest, name: str, headers: dict[str, str]) -> HttpResponseBase:
    try:
        size = default_storage.size(name)
    except FileNotFoundError:
        raise Http404 from None
    etag = f'"{name.rpartition("/")[2]}-{size}"'  # stored files are never rewritten
    headers |= {"Accept-Ranges": "bytes", "ETag": etag}
    if unchanged := get_conditional_response(request, etag, response=None):
        for header in ("ETag", "Cache-Control"):
            unchanged[header] = headers[header]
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

    headers["Content-Length"] = str(end - start)
    pieces = _pieces(name, start, end if request.method == "GET" else start)
    reply = HttpResponse if end - start <= PIECE else StreamingHttpResponse
    return reply(pieces, status=status, headers=headers)


def _pieces(name: str, start: int, end: int) -> Iterator[bytes]:
    with default_storage.open(name) as file:
        file.seek(start)
        for position in range(start, end, PIECE):
            yield file.read(min(PIECE, end - position))
