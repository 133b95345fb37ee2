from django.db import transaction

from accounts.models import Terminal, Viewer
from engagement import bulk
from engagement.models import Play, Reaction


@transaction.atomic
def reset_terminal(terminal: Terminal) -> None:
    """Erase its feedback, counts included.

    It goes on as a new viewer, so nothing that a model or a cache holds of the old one applies.
    """
    old = terminal.viewer
    played = Play.objects.filter(viewer=old).values_list("video", flat=True)
    videos = list(played.union(Reaction.objects.filter(viewer=old).values_list("video")))
    bulk.lock(videos)
    new = Viewer.objects.create(kind=Viewer.Kind.TERMINAL)
    Terminal.objects.filter(pk=terminal.pk).update(viewer=new)
    Viewer.objects.filter(pk=old.pk).delete()
    Viewer.objects.filter(pk=new.pk).update(imported_name=old.imported_name)
    bulk.recount(videos)
