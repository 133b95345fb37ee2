from uuid import UUID

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.terminals.api import own_terminals
from clipwell.api.schema import replies
from engagement.resetting import reset_terminal


class TerminalHistory(APIView):
    @extend_schema(responses=replies(None, 204))
    def delete(self, request: Request, id: UUID) -> Response:
        """Reset a TV: erase what it has watched and liked. It stays paired."""
        reset_terminal(own_terminals(request).get(public_id=id))
        return Response(status=204)


urlpatterns = [path("me/terminals/<uuid:id>/history", TerminalHistory.as_view())]
