"""The addresses of a video's files. Each asks who may see the video before anything is sent."""

from pathlib import PurePosixPath
from typing import Any

from django.core.files.storage import default_storage
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import path, re_path
from django.views.decorators.http import require_safe
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from accounts.authentication import BearerAuthentication
from videos.files import sibling
from videos.media.covers import TILE_WIDTHS, small_name
from videos.models import Caption, Processing, Video
from videos.sending import send, send_text
from videos.visibility import Anyone, watchable_by


@require_safe
def video_file(request: HttpRequest, public_id: str) -> HttpResponseBase:
    return send(request, _stored(request, public_id, "mp4"), "video/mp4")


@require_safe
def rendition_file(request: HttpRequest, public_id: str, quality: str) -> HttpResponseBase:
    for rendition in _stored(request, public_id, "renditions"):
        if rendition["name"] == quality:
            return send(request, rendition["mp4"], "video/mp4")
    raise Http404


@require_safe
def playlist(request: HttpRequest, public_id: str, name: str) -> HttpResponseBase:
    """Never by a signed link: its addresses are relative, and have to lead back here."""
    try:
        with default_storage.open(sibling(_stored(request, public_id, "hls"), name)) as file:
            return send_text(file.read(), "application/vnd.apple.mpegurl")
    except FileNotFoundError:
        raise Http404 from None


@require_safe
def segments(request: HttpRequest, public_id: str, name: str) -> HttpResponseBase:
    return send(request, sibling(_stored(request, public_id, "hls"), name), "video/mp4")


@require_safe
def cover_file(request: HttpRequest, public_id: str, size: str = "") -> HttpResponseBase:
    jpeg = _stored(request, public_id, "revision__cover", "poster")
    if size:
        return send(request, sibling(jpeg, size), "image/webp")
    return send(request, jpeg, "image/jpeg")


@require_safe
def storyboard_file(request: HttpRequest, public_id: str) -> HttpResponseBase:
    return send(request, _stored(request, public_id, "storyboard"), "image/jpeg")


@require_safe
def captions_file(request: HttpRequest, public_id: str, language: str) -> HttpResponseBase:
    revision = _stored(request, public_id, "revision")
    caption = get_object_or_404(Caption, revision=revision, language=language)
    return send_text(caption.vtt, "text/vtt; charset=utf-8")


@require_safe
def original_file(request: HttpRequest, public_id: str) -> HttpResponseBase:
    """For its owner alone: it still has the place and the device that the phone wrote into it."""
    if (owner := _asker(request).pk) is None:
        raise Http404
    kept = Video.objects.filter(owner=owner).exclude(original="").values_list("original", flat=True)
    name = get_object_or_404(kept, public_id=public_id)
    save_as = public_id + PurePosixPath(name).suffix
    return send(request, name, "application/octet-stream", save_as)


def _asker(request: HttpRequest) -> Anyone:
    try:
        by_token = BearerAuthentication().authenticate(Request(request))
    except AuthenticationFailed:
        raise Http404 from None
    return by_token[0] if by_token else request.user


def _stored(request: HttpRequest, public_id: str, *columns: str) -> Any:
    """The first of these columns that holds something."""
    ready = watchable_by(_asker(request)).filter(processing=Processing.READY)
    for value in filter(None, get_object_or_404(ready.values_list(*columns), public_id=public_id)):
        return value
    raise Http404


VIDEO = r"^(?P<public_id>[a-z0-9]+)/"
urlpatterns = [
    path("<slug:public_id>/video.mp4", video_file),
    path("<slug:public_id>/cover.jpg", cover_file),
    *(
        path(f"<slug:public_id>/{size}", cover_file, {"size": size})
        for size in map(small_name, TILE_WIDTHS)
    ),
    re_path(VIDEO + r"(?P<quality>[0-9]{1,4}p)\.mp4\Z", rendition_file),
    re_path(VIDEO + r"(?P<name>master\.m3u8|[0-9]{1,4}p\.m3u8)\Z", playlist),
    re_path(VIDEO + r"(?P<name>[0-9]{1,4}p\.m4s)\Z", segments),
    path("<slug:public_id>/storyboard.jpg", storyboard_file),
    path("<slug:public_id>/captions/<slug:language>.vtt", captions_file),
    path("<slug:public_id>/original", original_file),
]
