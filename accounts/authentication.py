from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from accounts.models import Terminal, User
from accounts.tokens import token_holder


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User | AnonymousUser, Terminal | None]:
        """A terminal is `request.auth`, and no user: so it can do nothing that needs an account."""
        holder = token_holder(key)
        if holder is None:
            raise AuthenticationFailed(_("This token is not valid."))
        return (holder, None) if isinstance(holder, User) else (AnonymousUser(), holder)


class IsAccountOrTerminal(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        return request.user.is_authenticated or isinstance(request.auth, Terminal)


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerAuthentication
    name = "token"
    priority = 1

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
