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

from accounts.api import account
from accounts.viewers import current_viewer, known_viewer
from clipwell.api.paging import PageQuery, page_response, validated
from clipwell.api.schema import replies, replies_with_page
from engagement import services
from engagement.models import Vote
from engagement.selectors import Opinion, favorites_of, opinion
from videos.cards import Card
from videos.models import Video
from videos.visibility import open_to_feedback

VOTES = {"like": Vote.LIKE, "dislike": Vote.DISLIKE, None: Vote.NONE}


class Reactions(Opinion):
    likes: int
    dislikes: int
    favorites: int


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


class VoteSerializer(serializers.Serializer[Any]):
    vote = serializers.ChoiceField(["like", "dislike"], allow_null=True)


class PlaySerializer(serializers.Serializer[Any]):
    watched = Seconds(default=None, allow_null=True, help_text="Seconds watched, if known yet.")
    duration = Seconds(default=None, allow_null=True, help_text="Only used for stand-in videos.")


class WatchTimeSerializer(serializers.Serializer[Any]):
    watched = Seconds(help_text="Seconds watched so far, loops included.")


def video_key(request: Request, public_id: str) -> int:
    return open_to_feedback(request.user).values_list("pk", flat=True).get(public_id=public_id)


def reactions_response(request: Request, public_id: str) -> Response:
    counts = Video.objects.values("likes", "dislikes", "favorites").get(public_id=public_id)
    return Response({**opinion(known_viewer(request), public_id), **counts})


class VoteOnVideo(APIView):
    @extend_schema(responses=replies(Reactions))
    def get(self, request: Request, id: str) -> Response:
        """Your vote and favorite, and the video's counts."""
        video_key(request, id)
        return reactions_response(request, id)

    @extend_schema(request=VoteSerializer, responses=replies(Reactions))
    def put(self, request: Request, id: str) -> Response:
        """Like, dislike, or with null do neither. After a like, similar videos lead your feed."""
        video_id = video_key(request, id)
        vote = VOTES[validated(VoteSerializer, request.data)["vote"]]
        services.set_vote(viewer=current_viewer(request), video_id=video_id, vote=vote)
        return reactions_response(request, id)


class Favorite(APIView):
    @extend_schema(request=None, responses=replies(Reactions))
    def put(self, request: Request, id: str) -> Response:
        """Add to your favorites. Similar videos then lead your feed."""
        return self.set(request, id, favorite=True)

    @extend_schema(responses=replies(Reactions))
    def delete(self, request: Request, id: str) -> Response:
        """Remove from your favorites."""
        return self.set(request, id, favorite=False)

    def set(self, request: Request, public_id: str, *, favorite: bool) -> Response:
        video_id = video_key(request, public_id)
        services.set_favorite(viewer=current_viewer(request), video_id=video_id, favorite=favorite)
        return reactions_response(request, public_id)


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


class MyFavorites(APIView):
    @extend_schema(parameters=[PageQuery], responses=replies_with_page(Card))
    def get(self, request: Request) -> Response:
        """Your favorites, latest first."""
        query = validated(PageQuery, request.query_params)
        return page_response(request, favorites_of(account(request), **query))


urlpatterns = [
    path("videos/<slug:id>/vote", VoteOnVideo.as_view()),
    path("videos/<slug:id>/favorite", Favorite.as_view()),
    path("videos/<slug:id>/plays", Plays.as_view()),
    re_path(r"^videos/(?P<id>[a-z0-9]+)/plays/(?P<play>[0-9]{1,18})$", OnePlay.as_view()),
    path("me/favorites", MyFavorites.as_view()),
]
