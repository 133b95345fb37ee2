from typing import Any

from django.core.management.base import BaseCommand, CommandError

from clipwell import progress
from recommender.management.errors import redis_needed
from recommender.training.publishing import NothingToRollBack, roll_back


class Command(BaseCommand):
    help = "Take the latest model out of service and write every list from the one before."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            with redis_needed(), progress.shown() as report:
                retired, restored = roll_back(report)
        except NothingToRollBack:
            raise CommandError("There is no earlier model to go back to.") from None
        self.stdout.write(f"The model of run {retired} is retired; run {restored} is in service.")
