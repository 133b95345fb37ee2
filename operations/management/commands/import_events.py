from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts.models import Viewer
from clipwell import progress
from operations.imports.events import UnknownName, import_events
from operations.imports.readers import BadFile, read_events, read_videos


class Command(BaseCommand):
    help = (
        "Load a log with the columns user, video, action and time, and optionally watched and"
        " duration, or a MovieLens ratings file. Loading it again adds nothing."
    )
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument("--videos", metavar="FILE", type=Path, help="columns video,title,tags")
        for flag, text in [
            ("--create-missing", "create accounts and stand-in videos for unknown names"),
            ("--terminals", "the users are shared screens, not accounts"),
            ("--live", "send each row through the same service as the API, splices included"),
        ]:
            parser.add_argument(flag, action="store_true", help=text)

    def handle(self, *args: Any, file: Path, videos: Path | None, **options: Any) -> None:
        kind = Viewer.Kind.TERMINAL if options["terminals"] else Viewer.Kind.ACCOUNT
        try:
            with progress.shown() as report:
                outcome = import_events(
                    read_events(file),
                    details=read_videos(videos) if videos else None,
                    create_missing=options["create_missing"],
                    kind=kind,
                    live=options["live"],
                    report=report,
                )
        except BadFile as error:
            raise CommandError(f"{error} Nothing was imported.") from None
        except UnknownName as error:
            raise CommandError(
                f'{file.name}, line {error.line}: there is no {error.what} "{error.name}".'
                " Add --create-missing to create it. Nothing was imported."
            ) from None
        self.stdout.write(
            f"Read {outcome.events:,} events: {outcome.new_plays:,} new plays,"
            f" {outcome.changed_reactions:,} new or changed reactions,"
            f" {outcome.new_viewers:,} new {kind}s, {outcome.new_videos:,} new videos."
        )
        if outcome.described_videos:
            self.stdout.write(f"Updated the details of {outcome.described_videos:,} videos.")
