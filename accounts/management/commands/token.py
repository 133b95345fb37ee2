from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts.models import Viewer
from accounts.tokens import issue_token
from accounts.viewers import viewers_named


class Command(BaseCommand):
    help = "Print a new API token for an account, to be sent as 'Authorization: Bearer TOKEN'."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="a username, or the name in an imported log")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        viewer = viewers_named([name], Viewer.Kind.ACCOUNT).get(name)
        if viewer is None or viewer.user is None:
            raise CommandError(f'There is no account named "{name}".')
        if not viewer.user.is_active:
            raise CommandError(f'The account "{name}" is not active, so a token would not work.')
        self.stdout.write(issue_token(viewer.user))
