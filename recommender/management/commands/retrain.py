import json
from collections.abc import Iterator
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from clipwell import progress
from recommender.core.errors import Diverged
from recommender.management.errors import redis_needed
from recommender.models import TrainingRun
from recommender.training.run import PARTS, retrain


class Command(BaseCommand):
    help = "Train the recommender, check it, and write every viewer's list to Redis."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--only", default=",".join(PARTS), help="some of: %(default)s")
        parser.add_argument(
            "--loss", choices=["ranking", "paper"], help="fit this loss, and publish it unchecked"
        )
        parser.add_argument("--json", action="store_true", dest="as_json", help="summary as JSON")

    def handle(self, *args: Any, only: str, as_json: bool, **options: Any) -> None:
        parts = {part.strip() for part in only.split(",")}
        if unknown := parts.difference(PARTS):
            raise CommandError(f'--only takes {", ".join(PARTS)}, not "{min(unknown)}".')
        try:
            with redis_needed(), progress.shown() as report:
                run = retrain(only=parts, loss=options["loss"], report=report)
        except (Diverged, OSError) as error:
            raise CommandError(f"Training failed, and the old lists stay: {error}") from error
        if as_json:
            outcome = {"run": run.pk, "status": run.status, "message": run.message}
            self.stdout.write(json.dumps(outcome | run.summary))
        else:
            self.stdout.write("\n".join(_describe(run)))


LINES = {
    "ratings": "Data      {ratings:,} ratings by {viewers:,} viewers of {videos:,} videos",
    "lfm": (
        "LFM       {lfm[settings][name]} loss, lambda {lfm[settings][regularization]:g},"
        " confidence {lfm[settings][confidence]:g}, {lfm[sweeps]:,} sweeps"
    ),
    "tuned": "Settings  chosen in this run, and remembered for the next",
    "holdout": (
        "Hold-out  {holdout[metric]} {holdout[lfm]:.4f},"
        " against {holdout[popular]:.4f} for most popular"
    ),
    "unseen": "New data  {unseen[new]:.4f}, against {unseen[in_service]:.4f} for the old model",
    "ranker": "Ranker    {ranker} weights",
    "capiptv": "CapIPTV   {capiptv[terminals]:,} terminals, {capiptv[steps]:,} steps",
    "capiptv_holdout": (
        "          {capiptv_holdout[ndcg]:.4f} on its hold-out,"
        " against {capiptv_holdout[popular]:.4f} for most popular"
    ),
    "capiptv_withheld": "          not published, because that is clearly worse",
    "lists": "Lists     {lists:,} written to Redis",
}


def _describe(run: TrainingRun) -> Iterator[str]:
    summary = run.summary
    yield from (line.format(**summary) for key, line in LINES.items() if key in summary)
    phases = ", ".join(f"{name} {seconds:.2f}" for name, seconds in summary["seconds"].items())
    yield f"Time      {sum(summary['seconds'].values()):.2f} s ({phases})"
    yield f"Run {run.pk}: {run.message}"
