import json
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from clipwell import progress
from operations.imports.readers import BadFile
from operations.log_ratings import ratings_in
from recommender import feedback
from recommender.core.splits import SPLITS
from recommender.evaluation import accuracy, reacting
from recommender.evaluation.contenders import Contenders
from recommender.evaluation.plot import bar_chart
from recommender.management.errors import redis_needed


class Command(BaseCommand):
    help = "Compare the back ends and the feed offline, on the site's feedback or an event file."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, nargs="?")
        parser.add_argument("--split", choices=SPLITS, default="time")
        parser.add_argument("--top", metavar="K", type=int, default=10)
        parser.add_argument(
            "--ablate",
            metavar="NAME",
            nargs="*",
            choices=accuracy.ABLATIONS,
            help="also score the feed without each of these, or of all: %(choices)s",
        )
        parser.add_argument("--reaction", action="store_true", help="time reacting to one like")
        parser.add_argument("--replay", action="store_true", help="replay the hidden likes")
        parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
        parser.add_argument("--plot", metavar="FILE.svg", type=Path, help="also draw the scores")

    def handle(self, *args: Any, top: int, plot: Path | None, **options: Any) -> None:
        if top < 1:
            raise CommandError("--top must be 1 or more.")
        if plot and (plot.suffix.lower() != ".svg" or not plot.parent.is_dir()):
            raise CommandError("--plot takes a file that ends in .svg, in a folder that exists.")
        try:
            with redis_needed(), progress.shown() as report:
                result = _evaluate(top, report, **options)
        except BadFile as error:
            raise CommandError(error) from None

        title = "{ratings:,} ratings, {split} split, {viewers:,} viewers judged".format(**result)
        headings = {
            "recall": f"Recall@{top}",
            "hit_rate": f"HR@{top}",
            "ndcg": f"NDCG@{top}",
            "coverage": "Coverage",
        }
        self.stdout.write(
            json.dumps(result) if options["json"] else _tables(title, result, headings)
        )
        if plot:
            plot.write_text(bar_chart(title, result["scores"], headings))


def _evaluate(top: int, report: progress.Report, **options: Any) -> dict[str, Any]:
    file, ablate = options["file"], options["ablate"]
    ratings = ratings_in(file, report) if file else feedback.all_ratings(report)
    split = SPLITS[options["split"]](ratings) if len(ratings) else None
    if split is None or not len(split.train) or not len(judges := accuracy.judges_of(split)):
        raise CommandError("There is too little feedback to hide some and learn from the rest.")

    contenders = Contenders.fit(split.train, report)
    ablate = accuracy.ABLATIONS if ablate == [] else ablate or ()
    result = {
        "ratings": len(ratings),
        "split": options["split"],
        "viewers": len(judges),
        "k": top,
        "scores": accuracy.compare(contenders, split, depth=top, ablate=ablate, report=report),
    }
    if options["reaction"]:
        report("Timing one like")
        result["reaction_ms"] = reacting.reaction_times(contenders, split)
    if options["replay"]:
        result["replay"] = reacting.replay(contenders, split, report)
    return result


def _tables(title: str, result: dict[str, Any], headings: dict[str, str]) -> str:
    lines = [title, "", " " * 28 + "".join(f"{heading:>12}" for heading in headings.values())]
    for name, scores in result["scores"].items():
        lines.append(f"{name:28}" + "".join(f"{scores[metric]:12.4f}" for metric in headings))
    for key, heading, style in [
        ("reaction_ms", "From one like to a changed list in Redis", "{:.2f} ms"),
        ("replay", "How often the next liked video was among the first ten", "{:.1%}"),
    ]:
        if key in result:
            rows = [f"{name:40}{style.format(value):>12}" for name, value in result[key].items()]
            lines += ["", heading, *(rows or ["No like is among the hidden ratings."])]
    return "\n".join(lines)
