import hashlib
import secrets

from accounts.models import Token, User


def issue_token(user: User) -> str:
    secret = secrets.token_hex(32)
    Token.objects.create(user=user, digest=_digest(secret))
    return secret


def token_owner(secret: str) -> User | None:
    owners = User.objects.select_related("viewer")
    return next(iter(owners.filter(tokens__digest=_digest(secret), is_active=True)), None)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
