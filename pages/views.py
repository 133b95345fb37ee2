"""The pages only read. Their buttons and forms call the API, so each rule has one way in."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest, PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from accounts.models import User
from accounts.viewers import known_viewer
from clipwell.paging import PAGE_SIZE, BadCursor, Page
from engagement.selectors import favorites_of, hidden_creators, opinion, stance
from moderation.selectors import awaiting_review, review_queue
from recommender.selectors import feed_page, similar_videos
from videos.cards import COLUMNS, card
from videos.limits import too_large_message
from videos.media.probe import too_long_message
from videos.models import Privacy, Revision
from videos.progress import with_progress
from videos.revisions import MOST_CAPTIONS, caption_languages
from videos.search import LONGEST_QUERY, search
from videos.selectors import latest_videos, videos_of
from videos.visibility import watchable_by

SIMILAR_SHOWN = 12


def home(request: HttpRequest) -> HttpResponse:
    return _list(request, "pages/home.html", partial(feed_page, known_viewer(request)))


def latest(request: HttpRequest) -> HttpResponse:
    return _list(request, "pages/latest.html", latest_videos)


def search_results(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("q", "").strip()[:LONGEST_QUERY]
    return _list(request, "pages/search.html", partial(search, query), query=query)


def watch(request: HttpRequest, public_id: str) -> HttpResponse:
    row = get_object_or_404(watchable_by(request.user).values(*COLUMNS), public_id=public_id)
    viewer, creator = known_viewer(request), row["owner__username"]
    context: dict[str, Any] = {
        "video": card(row),
        "opinion": opinion(viewer, public_id),
        "similar": similar_videos(row["id"], limit=SIMILAR_SHOWN).results,
    }
    if request.user.is_authenticated and creator not in (None, request.user.get_username()):
        context |= {"can_follow": True, "stance": stance(viewer, creator)}
    return render(request, "pages/watch.html", context)


def hidden(request: HttpRequest) -> HttpResponse:
    creators = hidden_creators(known_viewer(request))
    return render(request, "pages/hidden_creators.html", {"creators": creators})


@login_required
def upload(request: HttpRequest) -> HttpResponse:
    context = {
        "most_bytes": settings.MAX_VIDEO_BYTES,
        "most_minutes": settings.MAX_VIDEO_SECONDS / 60,
        "most_seconds": settings.MAX_VIDEO_SECONDS,
        "too_long": too_long_message(),
        "most_captions": MOST_CAPTIONS,
        "languages": caption_languages(),
        "too_large": too_large_message(settings.MAX_VIDEO_BYTES),
        "title_length": Revision.TITLE_LENGTH,
        "description_length": Revision.DESCRIPTION_LENGTH,
        "privacies": Privacy.choices,
    }
    return render(request, "pages/upload.html", context)


@login_required
def my_videos(request: HttpRequest) -> HttpResponse:
    mine = partial(videos_of, cast(User, request.user))
    return _list(request, "pages/my_videos.html", lambda **page: with_progress(mine(**page)))


@login_required
def favorites(request: HttpRequest) -> HttpResponse:
    return _list(request, "pages/favorites.html", partial(favorites_of, cast(User, request.user)))


@login_required
def review(request: HttpRequest) -> HttpResponse:
    if not cast(User, request.user).can_review:
        raise PermissionDenied
    return _list(request, "pages/review.html", review_queue, waiting=awaiting_review().count())


def _list(
    request: HttpRequest, template: str, select: Callable[..., Page[Any]], **context: Any
) -> HttpResponse:
    try:
        page = select(cursor=request.GET.get("cursor", ""), limit=PAGE_SIZE)
    except BadCursor as error:
        raise BadRequest from error
    return render(request, template, {"page": page, **context})
