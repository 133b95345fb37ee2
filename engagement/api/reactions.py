from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.api import account
from accounts.authentication import IsAccountOrTerminal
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


class VoteSerializer(serializers.Serializer[Any]):
    vote = serializers.ChoiceField(["like", "dislike"], allow_null=True)


def video_key(request: Request, public_id: str) -> int:
    return open_to_feedback(request.user).values_list("pk", flat=True).get(public_id=public_id)


def reactions_response(request: Request, public_id: str) -> Response:
    counts = Video.objects.values("likes", "dislikes", "favorites").get(public_id=public_id)
    return Response({**opinion(known_viewer(request), public_id), **counts})


class VoteOnVideo(APIView):
    permission_classes = [IsAccountOrTerminal]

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
    permission_classes = [IsAccountOrTerminal]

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


class NotInterested(APIView):
    permission_classes = [AllowAny]

    @extend_schema(request=None, responses=replies(Reactions))
    def put(self, request: Request, id: str) -> Response:
        """Keep this video out of your feed, and see fewer like it. Nobody else is told."""
        return self.set(request, id, dismissed=True)

    @extend_schema(responses=replies(Reactions))
    def delete(self, request: Request, id: str) -> Response:
        """Take that back."""
        return self.set(request, id, dismissed=False)

    def set(self, request: Request, public_id: str, *, dismissed: bool) -> Response:
        key = video_key(request, public_id)
        services.set_dismissed(viewer=current_viewer(request), video_id=key, dismissed=dismissed)
        return reactions_response(request, public_id)


class MyFavorites(APIView):
    @extend_schema(parameters=[PageQuery], responses=replies_with_page(Card))
    def get(self, request: Request) -> Response:
        """Your favorites, latest first."""
        query = validated(PageQuery, request.query_params)
        return page_response(request, favorites_of(account(request), **query))


urlpatterns = [
    path("videos/<slug:id>/vote", VoteOnVideo.as_view()),
    path("videos/<slug:id>/favorite", Favorite.as_view()),
    path("videos/<slug:id>/not-interested", NotInterested.as_view()),
    path("me/favorites", MyFavorites.as_view()),
]
