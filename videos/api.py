from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import AllowAny, IsAuthenticatedOrReadOnly
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.api import account
from clipwell.api.paging import PageQuery, page_response, validated
from clipwell.api.schema import replies, replies_with_page
from videos.cards import Card, one_card
from videos.models import Privacy, Revision
from videos.search import LONGEST_QUERY, search
from videos.selectors import latest_videos, videos_of
from videos.uploads import delete_video, upload_video
from videos.visibility import watchable_by


class UploadSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(allow_empty_file=True)
    title = serializers.CharField(max_length=Revision.TITLE_LENGTH)
    description = serializers.CharField(
        max_length=Revision.DESCRIPTION_LENGTH, allow_blank=True, required=False
    )
    tags = serializers.ListField(
        child=serializers.CharField(allow_blank=True),
        required=False,
        help_text="Repeat the field, or put commas between the tags.",
    )
    cover = serializers.FileField(required=False, allow_null=True, allow_empty_file=True)
    privacy = serializers.ChoiceField(Privacy.choices, default=Privacy.PUBLIC)


class SearchQuery(PageQuery):
    q = serializers.CharField(max_length=LONGEST_QUERY, allow_blank=True, default="")


class Videos(APIView):
    permission_classes = [IsAuthenticatedOrReadOnly]
    parser_classes = [MultiPartParser]

    @extend_schema("videos_list", parameters=[PageQuery], responses=replies_with_page(Card))
    def get(self, request: Request) -> Response:
        """Public videos, newest first."""
        return page_response(request, latest_videos(**validated(PageQuery, request.query_params)))

    @extend_schema(request=UploadSerializer, responses=replies(Card, 201))
    def post(self, request: Request) -> Response:
        """Upload a video. It is converted, and then waits for a moderator."""
        video = upload_video(owner=account(request), **validated(UploadSerializer, request.data))
        return Response(one_card(watchable_by(request.user), video.public_id), 201)


class OneVideo(APIView):
    permission_classes = [IsAuthenticatedOrReadOnly]

    @extend_schema(responses=replies(Card))
    def get(self, request: Request, id: str) -> Response:
        """One video, with its counts."""
        return Response(one_card(watchable_by(request.user), id))

    @extend_schema(responses=replies(None, 204))
    def delete(self, request: Request, id: str) -> Response:
        """Delete a video of your own, with its files and feedback."""
        delete_video(owner=account(request), public_id=id)
        return Response(status=204)


class MyVideos(APIView):
    @extend_schema(parameters=[PageQuery], responses=replies_with_page(Card))
    def get(self, request: Request) -> Response:
        """Your uploads, each with its status and the reason for a rejection or failure."""
        query = validated(PageQuery, request.query_params)
        return page_response(request, videos_of(account(request), **query))


class Search(APIView):
    permission_classes = [AllowAny]

    @extend_schema(parameters=[SearchQuery], responses=replies_with_page(Card))
    def get(self, request: Request) -> Response:
        """Public videos whose title, tags or description have every word of `q`."""
        query = validated(SearchQuery, request.query_params)
        return page_response(request, search(query.pop("q"), **query))


urlpatterns = [
    path("videos", Videos.as_view()),
    path("videos/<slug:id>", OneVideo.as_view()),
    path("me/videos", MyVideos.as_view()),
    path("search", Search.as_view()),
]
