from datetime import datetime
from typing import Any, TypedDict
from uuid import UUID

import segno
from django.db.models import QuerySet
from django.urls import path, reverse
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.throttling import BaseThrottle, ScopedRateThrottle
from rest_framework.views import APIView

from accounts.api import account
from accounts.models import Terminal
from accounts.terminals import pairing
from clipwell.api.paging import PageQuery, page_response, validated
from clipwell.api.schema import replies, replies_with_page
from clipwell.paging import Page, page_by_key

POLL_SECONDS = 2


class NewPairing(TypedDict):
    code: str
    device_code: str
    url: str
    qr_code: str
    expires_in: int
    interval: int


class Collected(TypedDict):
    token: str | None


class TerminalCard(TypedDict):
    id: UUID
    name: str
    created_at: datetime


class DeviceCodeSerializer(serializers.Serializer[Any]):
    device_code = serializers.CharField(max_length=100)


class TerminalNameSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=Terminal.NAME_LENGTH)


class ConfirmationSerializer(TerminalNameSerializer):
    code = serializers.CharField(max_length=30, help_text="As the TV shows it.")


def own_terminals(request: Request) -> QuerySet[Terminal]:
    return Terminal.objects.filter(owner=account(request))


def terminal_card(terminal: Terminal) -> TerminalCard:
    return {"id": terminal.public_id, "name": terminal.name, "created_at": terminal.created_at}


class Pairings(APIView):
    authentication_classes = []
    permission_classes = [AllowAny]
    throttle_classes = [ScopedRateThrottle]
    throttle_scope = "pairing_codes"

    @extend_schema(request=None, responses=replies(NewPairing, 201))
    def post(self, request: Request) -> Response:
        """A screen asks for a code to show. `qr_code` is a data URL that leads to `url`."""
        code, device_code = pairing.start_pairing()
        url = request.build_absolute_uri(reverse("terminals"))
        reply: NewPairing = {
            "code": code,
            "device_code": device_code,
            "url": url,
            "qr_code": segno.make_qr(f"{url}?code={code}").svg_data_uri(light="#fff", border=3),
            "expires_in": int(pairing.LIFETIME.total_seconds()),
            "interval": POLL_SECONDS,
        }
        return Response(reply, 201)


class PairingToken(APIView):
    authentication_classes = []
    permission_classes = [AllowAny]

    @extend_schema(request=DeviceCodeSerializer, responses=replies(Collected))
    def post(self, request: Request) -> Response:
        """The screen's token: null until an owner confirms, then given once. 410: start again."""
        try:
            token = pairing.collect_token(**validated(DeviceCodeSerializer, request.data))
        except pairing.PairingOver:
            return Response({"detail": _("This pairing has expired or was already used.")}, 410)
        return Response({"token": token})


class Terminals(APIView):
    throttle_scope = "pairing_guesses"

    def get_throttles(self) -> list[BaseThrottle]:
        return [ScopedRateThrottle()] if self.request.method == "POST" else []

    @extend_schema(parameters=[PageQuery], responses=replies_with_page(TerminalCard))
    def get(self, request: Request) -> Response:
        """Your TVs."""
        rows = own_terminals(request).values("id", "public_id", "name", "created_at")
        page = page_by_key(rows, ("created_at", "id"), **validated(PageQuery, request.query_params))
        cards = [terminal_card(Terminal(**row)) for row in page.results]
        return page_response(request, Page(cards, page.cursor))

    @extend_schema(request=ConfirmationSerializer, responses=replies(TerminalCard, 201))
    def post(self, request: Request) -> Response:
        """Pair the TV that shows this code."""
        details = validated(ConfirmationSerializer, request.data)
        terminal = pairing.confirm_pairing(owner=account(request), **details)
        return Response(terminal_card(terminal), 201)


class OneTerminal(APIView):
    @extend_schema(request=TerminalNameSerializer, responses=replies(TerminalCard))
    def put(self, request: Request, id: UUID) -> Response:
        """Rename a TV."""
        terminal = own_terminals(request).filter(public_id=id)
        terminal.update(**validated(TerminalNameSerializer, request.data))
        return Response(terminal_card(terminal.get()))

    @extend_schema(responses=replies(None, 204))
    def delete(self, request: Request, id: UUID) -> Response:
        """Revoke a TV. Its token stops working at once."""
        own_terminals(request).get(public_id=id).delete()
        return Response(status=204)


urlpatterns = [
    path("pairings", Pairings.as_view()),
    path("pairings/token", PairingToken.as_view()),
    path("me/terminals", Terminals.as_view()),
    path("me/terminals/<uuid:id>", OneTerminal.as_view()),
]
