from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.api import account
from accounts.follows import set_following
from accounts.models import User
from accounts.viewers import current_viewer, known_viewer
from clipwell.api.paging import page_response
from clipwell.api.schema import replies, replies_with_page
from clipwell.paging import Page
from engagement.selectors import Stance, hidden_creators, stance
from engagement.services import set_hidden
from videos.cards import Creator


class Following(APIView):
    @extend_schema(request=None, responses=replies(Stance))
    def put(self, request: Request, username: str) -> Response:
        """Follow a creator. Their latest videos get places in your feed."""
        return self.set(request, username, following=True)

    @extend_schema(responses=replies(Stance))
    def delete(self, request: Request, username: str) -> Response:
        """Stop following."""
        return self.set(request, username, following=False)

    def set(self, request: Request, username: str, *, following: bool) -> Response:
        creator = User.objects.get(username=username)
        set_following(follower=account(request), creator=creator, following=following)
        return Response(stance(known_viewer(request), username))


class Hidden(APIView):
    permission_classes = [AllowAny]

    @extend_schema(request=None, responses=replies(Stance))
    def put(self, request: Request, username: str) -> Response:
        """Keep all of a creator's videos out of your feed. They are not told."""
        return self.set(request, username, hidden=True)

    @extend_schema(responses=replies(Stance))
    def delete(self, request: Request, username: str) -> Response:
        """Let them back in."""
        return self.set(request, username, hidden=False)

    def set(self, request: Request, username: str, *, hidden: bool) -> Response:
        creator, viewer = User.objects.get(username=username), current_viewer(request)
        set_hidden(viewer=viewer, creator=creator, hidden=hidden)
        return Response(stance(viewer, username))


class MyHiddenCreators(APIView):
    permission_classes = [AllowAny]

    @extend_schema(responses=replies_with_page(Creator))
    def get(self, request: Request) -> Response:
        """The creators that you have hidden."""
        return page_response(request, Page(hidden_creators(known_viewer(request))))


urlpatterns = [
    path("creators/<str:username>/follow", Following.as_view()),
    path("creators/<str:username>/hidden", Hidden.as_view()),
    path("me/hidden-creators", MyHiddenCreators.as_view()),
]
