import csv
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts.models import Viewer
from accounts.terminals.provisioning import Box, provision
from accounts.viewers import viewers_named
from operations.imports.readers import BadFile, read_terminals
from operations.spreadsheets import as_text


class Command(BaseCommand):
    help = "Give a token to each set-top box in a file, and print them as CSV (terminal,token)."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file", metavar="FILE", type=Path, help="columns: terminal, and optionally label, owner"
        )
        parser.add_argument("--renew", action="store_true", help="replace the tokens boxes have")

    def handle(self, *args: Any, file: Path, renew: bool, **options: Any) -> None:
        try:
            rows = read_terminals(file)
        except BadFile as error:
            raise CommandError(f"{error} Nothing was changed.") from None
        owners = viewers_named(list({row.owner for row in rows.values()}), Viewer.Kind.ACCOUNT)
        boxes = {}
        for name, row in rows.items():
            if row.owner and row.owner not in owners:
                raise CommandError(
                    f'{file.name}, line {row.line}: there is no account "{row.owner}".'
                    " Nothing was changed."
                )
            boxes[name] = Box(row.label, owners[row.owner].user_id if row.owner else None)

        tokens = provision(boxes, renew=renew)
        output = csv.writer(self.stdout, lineterminator="\n")
        output.writerow(["terminal", "token"])
        output.writerows((as_text(name), token) for name, token in tokens.items())
        if kept := len(boxes) - len(tokens):
            self.stderr.write(f"{kept:,} boxes keep the token that they have. --renew replaces it.")
