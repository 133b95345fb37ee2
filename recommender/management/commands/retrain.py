import json
from collections.abc import Iterator
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from redis import RedisError

from clipwell import progress
from recommender.core.descent import Diverged
from recommender.models import TrainingRun
from recommender.training.run import PARTS, retrain


class Command(BaseCommand):
    help = "Train the recommender, check it, and write every viewer's list to Redis."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--only", default=",".join(PARTS), help="some of: %(default)s")
        parser.add_argument("--json", action="store_true", dest="as_json", help="summary as JSON")

    def handle(self, *args: Any, only: str, as_json: bool, **options: Any) -> None:
        parts = {part.strip() for part in only.split(",")}
        if unknown := parts.difference(PARTS):
            raise CommandError(f'--only takes {", ".join(PARTS)}, not "{min(unknown)}".')
        try:
            with progress.shown() as report:
                run = retrain(only=parts, report=report)
        except RedisError as error:
            raise CommandError(
                f"Redis did not answer: {error}\nStart the site, or use './run manage retrain'."
            ) from error
        except (Diverged, OSError) as error:
            raise CommandError(f"Training failed, and the old lists stay: {error}") from error
        if as_json:
            outcome = {"run": run.pk, "status": run.status, "message": run.message}
            self.stdout.write(json.dumps(outcome | run.summary))
        else:
            self.stdout.write("\n".join(_describe(run)))


def _describe(run: TrainingRun) -> Iterator[str]:
    summary = run.summary
    yield "Data      {ratings:,} ratings by {viewers:,} viewers of {videos:,} videos".format(
        **summary
    )
    if lfm := summary.get("lfm"):
        yield (
            "LFM       {name} loss, lambda {regularization:g}, confidence {confidence:g}".format(
                **lfm["settings"]
            )
            + f"{' (chosen in this run)' if 'tuned' in summary else ''}; {lfm['sweeps']:,} sweeps"
        )
        if holdout := summary.get("holdout"):
            yield "Hold-out  {metric} {lfm:.4f}, against {popular:.4f} for most popular".format(
                **holdout
            )
        else:
            yield "Hold-out  none: too few viewers have enough history"
    if "lists" in summary:
        yield f"Lists     {summary['lists']:,} written to Redis"
    phases = ", ".join(f"{name} {seconds:.2f}" for name, seconds in summary["seconds"].items())
    yield f"Time      {sum(summary['seconds'].values()):.2f} s ({phases})"
    yield f"Run {run.pk}: {run.message}"
