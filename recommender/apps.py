from typing import Any

from django.apps import AppConfig

from engagement.signals import reaction_changed


def splice(**reaction: Any) -> None:
    # Imported on first use, so that commands which never react start without numpy.
    from recommender.splice import on_reaction

    on_reaction(**reaction)


class RecommenderConfig(AppConfig):
    name = "recommender"

    def ready(self) -> None:
        reaction_changed.connect(splice)
