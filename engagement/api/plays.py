import math
from typing import Any, TypedDict

from django.urls import path, re_path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.viewers import current_viewer, known_viewer
from clipwell.api.paging import validated
from clipwell.api.schema import replies
from engagement import services
from engagement.api.reactions import video_key
from videos.visibility import open_to_feedback


class NewPlay(TypedDict):
    id: str


class Seconds(serializers.FloatField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=24 * 3600, **options)

    def to_internal_value(self, data: Any) -> float:
        seconds = super().to_internal_value(data)
        if math.isnan(seconds):
            self.fail("invalid")
        return seconds


class PlaySerializer(serializers.Serializer[Any]):
    watched = Seconds(default=None, allow_null=True, help_text="Seconds watched, if known yet.")
    duration = Seconds(default=None, allow_null=True, help_text="Only used for stand-in videos.")


class WatchTimeSerializer(serializers.Serializer[Any]):
    watched = Seconds(help_text="Seconds watched so far, loops included.")
    position = Seconds(default=None, allow_null=True, help_text="Where to continue watching.")


class Plays(APIView):
    permission_classes = [AllowAny]

    @extend_schema(request=PlaySerializer, responses=replies(NewPlay, 201))
    def post(self, request: Request, id: str) -> Response:
        """Report one viewing. Without a login, it belongs to the visitor's cookie."""
        videos = open_to_feedback(request.user).values_list("pk", "duration")
        video_id, duration = videos.get(public_id=id)
        report = validated(PlaySerializer, request.data)
        play = services.record_play(
            viewer=current_viewer(request),
            video_id=video_id,
            watched=report["watched"],
            duration=duration or report["duration"] or None,
        )
        return Response({"id": str(play and play.at)}, 201)


class OnePlay(APIView):
    permission_classes = [AllowAny]

    @extend_schema(request=WatchTimeSerializer, responses=replies(None, 204))
    def put(self, request: Request, id: str, play: str) -> Response:
        """Report the watch time of a viewing as it goes on, and when it ends."""
        viewer = known_viewer(request)
        if viewer is None:
            raise NotFound
        report = validated(WatchTimeSerializer, request.data)
        services.extend_play(viewer=viewer, video_id=video_key(request, id), at=int(play), **report)
        return Response(status=204)


urlpatterns = [
    path("videos/<slug:id>/plays", Plays.as_view()),
    re_path(r"^videos/(?P<id>[a-z0-9]+)/plays/(?P<play>[0-9]{1,18})$", OnePlay.as_view()),
]
