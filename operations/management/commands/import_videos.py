from pathlib import Path
from typing import Any

import orjson
from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts.models import Viewer
from accounts.viewers import viewers_named
from clipwell import progress
from operations.imports.films import files_among, import_film


class Command(BaseCommand):
    help = "Upload video files, or all the files in folders, and wait until they are converted."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", metavar="PATH", type=Path, nargs="+")
        parser.add_argument("--owner", metavar="NAME", required=True, help="whose videos they are")
        parser.add_argument("--approve", action="store_true", help="publish them without review")
        parser.add_argument("--json", action="store_true", help="print the outcomes as JSON")

    def handle(self, *args: Any, paths: list[Path], owner: str, **options: Any) -> None:
        viewer = viewers_named([owner], Viewer.Kind.ACCOUNT).get(owner)
        if viewer is None or viewer.user is None:
            raise CommandError(f'There is no account "{owner}". Nothing was imported.')
        if not (files := files_among(paths)):
            raise CommandError("There are no files to import.")

        outcomes = []
        with progress.shown() as report:
            for done, file in enumerate(files):
                report("Converting", done, len(files))
                outcome = import_film(file, owner=viewer.user, approve=options["approve"])
                outcomes.append(outcome)
                if not options["json"]:
                    facts = (outcome["status"], outcome["id"], outcome["error"])
                    self.stdout.write(f"{outcome['file']}: {', '.join(filter(None, facts))}")
        if options["json"]:
            self.stdout.write(orjson.dumps(outcomes, option=orjson.OPT_INDENT_2).decode())
        if failed := sum(outcome["status"] == "failed" for outcome in outcomes):
            raise CommandError(f"{failed} of {len(files)} files could not be imported.")
