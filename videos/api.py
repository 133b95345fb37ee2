from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.urls import path
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import AllowAny, IsAuthenticatedOrReadOnly
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.api import account
from clipwell.api.errors import Conflict
from clipwell.api.paging import PageQuery, page_response, validated
from clipwell.api.schema import replies, replies_with_page
from videos import limits
from videos.cards import Card, one_card
from videos.files import DISK_FULL
from videos.models import Privacy, Revision, Video
from videos.progress import NOTHING_TO_DO, Progress, progress_of
from videos.revisions import Draft
from videos.search import LONGEST_QUERY, search
from videos.selectors import latest_videos, videos_of
from videos.upload_handler import ROOM_FOR_DETAILS
from videos.uploads import delete_video, retry_conversion, submit_upload, upload_video
from videos.visibility import watchable_by


class UploadSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(required=False, allow_empty_file=True)
    upload = serializers.SlugField(required=False, help_text="A tus upload, in place of `file`.")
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
    cover_time = serializers.DecimalField(
        None,
        None,
        min_value=0,
        max_value=10**6,
        required=False,
        help_text="The cover frame's second.",
    )
    captions = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        required=False,
        help_text="SRT or WebVTT.",
    )
    caption_languages = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="One for each captions file."
    )
    privacy = serializers.ChoiceField(Privacy.choices, default=Privacy.PUBLIC)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "file" not in attrs and "upload" not in attrs:
            raise serializers.ValidationError({"file": _("No file was submitted.")})
        if "file" in attrs and "upload" in attrs:
            raise serializers.ValidationError({"file": _("Send a file or an upload, not both.")})
        return attrs


class SearchQuery(PageQuery):
    q = serializers.CharField(max_length=LONGEST_QUERY, allow_blank=True, default="")


class StoringView(APIView):
    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, OSError) and exc.errno in DISK_FULL:
            return Response({"detail": _("The server's disk is full. Try again later.")}, 507)
        return super().handle_exception(exc)


class Videos(StoringView):
    permission_classes = [IsAuthenticatedOrReadOnly]
    parser_classes = [MultiPartParser]

    @extend_schema("videos_list", parameters=[PageQuery], responses=replies_with_page(Card))
    def get(self, request: Request) -> Response:
        """Public videos, newest first."""
        return page_response(request, latest_videos(**validated(PageQuery, request.query_params)))

    @extend_schema(request=UploadSerializer, responses=replies(Card, 201))
    def post(self, request: Request) -> Response:
        """Upload a video. It is converted, and then waits for a moderator."""
        owner = account(request)
        try:  # before the body is read
            limits.check_quota(
                owner, int(request.headers.get("Content-Length") or 0) - ROOM_FOR_DETAILS
            )
        except limits.TooLarge as error:
            raise RequestDataTooBig(str(error)) from None
        details = validated(UploadSerializer, request.data)
        file, upload, privacy = (details.pop(name, None) for name in ("file", "upload", "privacy"))
        draft = Draft(**details)
        if upload:
            video = submit_upload(owner=owner, upload_id=upload, draft=draft, privacy=privacy)
        else:
            video = upload_video(owner=owner, file=file, draft=draft, privacy=privacy)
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


class Conversion(APIView):
    @extend_schema(responses=replies(Progress))
    def get(self, request: Request, id: str) -> Response:
        """The place in the queue, or the percentage, of a video of your own."""
        Video.objects.values("pk").get(owner=account(request), public_id=id)
        return Response(progress_of([id]).get(id, NOTHING_TO_DO))

    @extend_schema(request=None, responses=replies(Progress))
    def post(self, request: Request, id: str) -> Response:
        """Try a conversion again whose `state` is `failed`."""
        if not retry_conversion(owner=account(request), public_id=id):
            raise Conflict(_("This video has no failed conversion to try again."))
        return self.get(request, id)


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
        """Public videos whose title, tags, description or captions have every word of `q`."""
        query = validated(SearchQuery, request.query_params)
        return page_response(request, search(query.pop("q"), **query))


urlpatterns = [
    path("videos", Videos.as_view()),
    path("videos/<slug:id>", OneVideo.as_view()),
    path("videos/<slug:id>/conversion", Conversion.as_view()),
    path("me/videos", MyVideos.as_view()),
    path("search", Search.as_view()),
]
