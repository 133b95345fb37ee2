"""Every API error is `{"detail": text}`, with `fields` added when particular fields are wrong."""

from typing import Any

from django.core import exceptions as django_errors
from django.http import Http404, HttpRequest, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions, status
from rest_framework.response import Response
from rest_framework.serializers import as_serializer_error
from rest_framework.views import exception_handler


class Conflict(exceptions.APIException):
    status_code = status.HTTP_409_CONFLICT


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, django_errors.RequestDataTooBig):
        return Response({"detail": str(error)}, status.HTTP_413_REQUEST_ENTITY_TOO_LARGE)
    if isinstance(error, django_errors.TooManyFieldsSent | django_errors.TooManyFilesSent):
        error = exceptions.ParseError(_("The request has too many fields or files."))
    if isinstance(error, django_errors.ValidationError | exceptions.ValidationError):
        fields = {name: _messages(found) for name, found in as_serializer_error(error).items()}
        name, messages = next(iter(fields.items()))
        detail = messages[0] if name == "non_field_errors" else f"{name}: {messages[0]}"
        return Response({"detail": detail, "fields": fields}, status.HTTP_400_BAD_REQUEST)
    if isinstance(error, django_errors.ObjectDoesNotExist | Http404):
        error = exceptions.NotFound(_("Not found."))
    return exception_handler(error, context)


def _messages(found: Any) -> list[str]:
    """A list field reports its errors by position; flatten them."""
    if isinstance(found, dict):
        return [message for nested in found.values() for message in _messages(nested)]
    return [str(message) for message in found]


@csrf_exempt
def unknown_address(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"detail": _("The API has no such address.")}, status=404)
