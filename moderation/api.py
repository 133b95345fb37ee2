from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.api import account
from accounts.models import User
from clipwell.api.errors import Conflict
from clipwell.api.paging import PageQuery, page_response, validated
from clipwell.api.schema import replies, replies_with_page
from moderation.models import Verdict
from moderation.selectors import review_queue
from moderation.services import StaleDecision, decide
from videos.cards import Card, one_card
from videos.visibility import watchable_by


class CanReview(BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        return isinstance(request.user, User) and request.user.can_review


class DecisionSerializer(serializers.Serializer[Any]):
    verdict = serializers.ChoiceField(Verdict.choices)
    revision = serializers.IntegerField(help_text="The `revision` of the video that you watched.")
    reason = serializers.CharField(
        max_length=1000,
        allow_blank=True,
        default="",
        help_text="Needed to reject. The uploader sees it.",
    )


class Queue(APIView):
    permission_classes = [CanReview]

    @extend_schema(parameters=[PageQuery], responses=replies_with_page(Card))
    def get(self, request: Request) -> Response:
        """The videos that wait for review, oldest first. For moderators."""
        return page_response(request, review_queue(**validated(PageQuery, request.query_params)))


class Decide(APIView):
    permission_classes = [CanReview]

    @extend_schema(request=DecisionSerializer, responses=replies(Card))
    def post(self, request: Request, id: str) -> Response:
        """Approve or reject a video. 409 means that it was already decided."""
        decision = validated(DecisionSerializer, request.data)
        try:
            decide(moderator=account(request), public_id=id, **decision)
        except StaleDecision as error:
            raise Conflict(str(error)) from None
        return Response(one_card(watchable_by(request.user), id))


urlpatterns = [
    path("review", Queue.as_view()),
    path("review/<slug:id>", Decide.as_view()),
]
