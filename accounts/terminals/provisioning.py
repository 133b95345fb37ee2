"""Gives tokens to many set-top boxes at once."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.db import transaction

from accounts.models import Terminal, Viewer
from accounts.services import create_imported_viewers
from accounts.tokens import digest, new_terminal_token
from accounts.viewers import viewers_named
from clipwell.database import batches


@dataclass(frozen=True)
class Box:
    label: str
    owner_id: int | None


@transaction.atomic
def provision(boxes: Mapping[str, Box], *, renew: bool) -> dict[str, str]:
    """The new tokens by name. A box that has one keeps it, unless `renew` replaces it.

    The names are those of event logs, so a box starts with the history imported for it.
    """
    tokens = {}
    for names in batches(list(boxes)):
        viewers = viewers_named(names, Viewer.Kind.TERMINAL)
        missing = [name for name in names if name not in viewers]
        create_imported_viewers(missing, Viewer.Kind.TERMINAL)
        viewers |= viewers_named(missing, Viewer.Kind.TERMINAL)
        existing = Terminal.objects.filter(viewer__in=viewers.values())
        terminals = {terminal.viewer_id: terminal for terminal in existing}
        created, renewed = [], []
        for name in names:
            terminal = terminals.get(viewers[name].pk)
            if terminal is None:
                label = boxes[name].label[: Terminal.NAME_LENGTH]
                terminal = Terminal(viewer=viewers[name], name=label, owner_id=boxes[name].owner_id)
                created.append(terminal)
            elif renew:
                renewed.append(terminal)
            else:
                continue
            tokens[name] = new_terminal_token()
            terminal.digest = digest(tokens[name])
        Terminal.objects.bulk_create(created, 1000)
        Terminal.objects.bulk_update(renewed, ["digest"], 200)
    return tokens
