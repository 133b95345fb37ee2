from typing import cast

from django.urls import path
from rest_framework import generics, serializers
from rest_framework.request import Request

from accounts.models import User


def account(request: Request) -> User:
    """The user of a request that has passed `IsAuthenticated`."""
    return cast(User, request.user)


class ProfileSerializer(serializers.ModelSerializer[User]):
    class Meta:
        model = User
        fields = ["username", "display_name", "bio", "can_review"]
        read_only_fields = ["username"]


class Me(generics.RetrieveUpdateAPIView[User]):
    """Your own profile."""

    serializer_class = ProfileSerializer
    http_method_names = ["get", "patch", "head", "options"]

    def get_object(self) -> User:
        return account(self.request)


urlpatterns = [path("me", Me.as_view())]
