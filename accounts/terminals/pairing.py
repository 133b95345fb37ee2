"""Pairs a screen with its owner, after the pattern of OAuth's device flow (RFC 8628)."""

import secrets
import unicodedata
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Pairing, Terminal, User, Viewer
from accounts.tokens import digest, new_terminal_token

LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # no vowels, so no words, and nothing that looks like a digit
CODE_LENGTH = 8
LIFETIME = timedelta(minutes=10)
MOST_TERMINALS = 50


class PairingOver(Exception):
    """The device code has expired, has been used, or was never given out."""


def start_pairing() -> tuple[str, str]:
    """The code to show, and the device code with which the screen asks for its token."""
    expired = Pairing.objects.filter(expires_at__lt=timezone.now())
    # Confirmed, but the screen was switched off before it collected its token.
    Viewer.objects.filter(terminal__pairing__in=expired).delete()
    expired.delete()
    device_code = secrets.token_hex(32)
    while True:
        code = "".join(secrets.choice(LETTERS) for _ in range(CODE_LENGTH))
        try:
            with transaction.atomic():
                expires_at = timezone.now() + LIFETIME
                Pairing.objects.create(code=code, digest=digest(device_code), expires_at=expires_at)
        except IntegrityError:
            continue
        return f"{code[:4]}-{code[4:]}", device_code


@transaction.atomic
def confirm_pairing(*, owner: User, code: str, name: str) -> Terminal:
    if owner.terminals.count() >= MOST_TERMINALS:
        message = _("An account can have %(count)s TVs. Remove one first.")
        raise ValidationError({"code": message % {"count": MOST_TERMINALS}})
    terminal = Terminal.objects.create(
        viewer=Viewer.objects.create(kind=Viewer.Kind.TERMINAL),
        owner=owner,
        name=name,
        digest=digest(new_terminal_token()),  # known to nobody until the screen collects its own
    )
    typed = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", code))).upper()
    waiting = Pairing.objects.filter(code=typed, terminal=None, expires_at__gt=timezone.now())
    # Conditional, so that of two people who type one code, only one gets the screen.
    if not typed.isascii() or not waiting.update(terminal=terminal):
        message = _("This code is wrong, used or expired. Type the one that the TV shows now.")
        raise ValidationError({"code": message})
    return terminal


@transaction.atomic
def collect_token(device_code: str) -> str | None:
    """The screen's token, once, or None while nobody has confirmed its code."""
    live = Pairing.objects.filter(digest=digest(device_code), expires_at__gt=timezone.now())
    pairing = live.select_for_update().first()
    if pairing is None:
        raise PairingOver
    if pairing.terminal_id is None:
        return None
    token = new_terminal_token()
    Terminal.objects.filter(pk=pairing.terminal_id).update(digest=digest(token))
    pairing.delete()
    return token
