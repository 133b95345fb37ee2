"""Credentials for the API. Only their hashes are stored."""

import hashlib
import secrets

from accounts.models import Terminal, Token, User

TERMINAL_PREFIX = "tv_"


def issue_token(user: User) -> str:
    secret = secrets.token_hex(32)
    Token.objects.create(user=user, digest=digest(secret))
    return secret


def new_terminal_token() -> str:
    return TERMINAL_PREFIX + secrets.token_hex(32)


def token_holder(secret: str) -> User | Terminal | None:
    if secret.startswith(TERMINAL_PREFIX):
        terminals = Terminal.objects.select_related("viewer").exclude(owner__is_active=False)
        return next(iter(terminals.filter(digest=digest(secret))), None)
    users = User.objects.select_related("viewer")
    return next(iter(users.filter(tokens__digest=digest(secret), is_active=True)), None)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
