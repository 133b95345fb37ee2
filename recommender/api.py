from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.authentication import IsAccountOrTerminal
from accounts.viewers import current_viewer, known_viewer
from clipwell.api.paging import LimitQuery, PageQuery, page_response, validated
from clipwell.api.schema import replies_with_page
from clipwell.paging import Page
from recommender.selectors import FeedCard, feed_page, similar_videos
from recommender.television import Row, rows_for
from videos.cards import Card
from videos.visibility import watchable_by


class Feed(APIView):
    permission_classes = [AllowAny]

    @extend_schema(parameters=[PageQuery], responses=replies_with_page(FeedCard))
    def get(self, request: Request) -> Response:
        """Your recommendations. Follow `next` to scroll on without repeats."""
        query = validated(PageQuery, request.query_params)
        return page_response(request, feed_page(known_viewer(request), **query))


class Similar(APIView):
    permission_classes = [AllowAny]

    @extend_schema(parameters=[LimitQuery], responses=replies_with_page(Card))
    def get(self, request: Request, id: str) -> Response:
        """The videos most liked by the same people, then those alike in title and tags."""
        video_id = watchable_by(request.user).values_list("pk", flat=True).get(public_id=id)
        query = validated(LimitQuery, request.query_params)
        return page_response(request, similar_videos(video_id, **query))


class TelevisionRows(APIView):
    permission_classes = [IsAccountOrTerminal]

    @extend_schema(parameters=[LimitQuery], responses=replies_with_page(Row))
    def get(self, request: Request) -> Response:
        """The rows of the TV page, each with at most `limit` videos."""
        query = validated(LimitQuery, request.query_params)
        return page_response(request, Page(rows_for(current_viewer(request), **query)))


urlpatterns = [
    path("tv/rows", TelevisionRows.as_view()),
    path("feed", Feed.as_view()),
    path("videos/<slug:id>/similar", Similar.as_view()),
]
