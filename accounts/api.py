from typing import Any, cast

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request

from accounts.models import User
from clipwell.api.schema import ERRORS


def account(request: Request) -> User:
    """The user of a request that has passed `IsAuthenticated`."""
    return cast(User, request.user)


class ProfileSerializer(serializers.ModelSerializer[User]):
    class Meta:
        model = User
        fields = ["username", "display_name", "bio", "can_review"]
        read_only_fields = ["username"]

    def update(self, instance: User, validated_data: dict[str, Any]) -> User:
        # Saving the whole row could undo a suspension or a new password of the same moment.
        User.objects.filter(pk=instance.pk).update(**validated_data)
        return User.objects.get(pk=instance.pk)


@extend_schema(responses={200: ProfileSerializer, **ERRORS})
class Me(generics.RetrieveUpdateAPIView[User]):
    """Your own profile."""

    serializer_class = ProfileSerializer
    http_method_names = ["get", "patch", "head", "options"]

    def get_object(self) -> User:
        return account(self.request)


urlpatterns = [path("me", Me.as_view())]
