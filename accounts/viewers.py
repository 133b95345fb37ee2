"""Finds the viewer behind a request, an account or an imported name."""

from collections.abc import Sequence

from django.http import HttpRequest

from accounts.models import Terminal, User, Viewer
from clipwell.database import batches

SESSION_KEY = "viewer"


def viewer_for(user: User) -> Viewer:
    try:
        return user.viewer
    except Viewer.DoesNotExist:
        return Viewer.objects.get_or_create(user=user, defaults={"kind": Viewer.Kind.ACCOUNT})[0]


def known_viewer(request: HttpRequest) -> Viewer | None:
    """None for a visitor who has given no feedback yet."""
    if isinstance(terminal := getattr(request, "auth", None), Terminal):
        return terminal.viewer
    if isinstance(request.user, User):
        return viewer_for(request.user)
    viewer_id = request.session.get(SESSION_KEY)
    return Viewer.objects.filter(pk=viewer_id, user=None).first() if viewer_id else None


def current_viewer(request: HttpRequest) -> Viewer:
    """The viewer to store feedback for. A visitor becomes one with their first play."""
    viewer = known_viewer(request)
    if viewer is None:
        viewer = Viewer.objects.create(kind=Viewer.Kind.VISITOR)
        request.session[SESSION_KEY] = viewer.pk
    return viewer


def adopt_visitor(request: HttpRequest, user: User) -> None:
    """What someone watched before they signed up goes on shaping their feed."""
    visitor = Viewer.objects.filter(pk=request.session.pop(SESSION_KEY, None), user=None)
    visitor.update(kind=Viewer.Kind.ACCOUNT, user=user)


def viewers_named(names: Sequence[str], kind: Viewer.Kind) -> dict[str, Viewer]:
    """The viewers that exist among these names: imported names first, then usernames."""
    found: dict[str, Viewer] = {}
    for batch in batches(names):
        imported = Viewer.objects.filter(kind=kind, imported_name__in=batch)
        found |= {str(viewer.imported_name): viewer for viewer in imported}
        if kind == Viewer.Kind.ACCOUNT and (rest := set(batch) - found.keys()):
            users = User.objects.select_related("viewer").filter(username__in=rest)
            # Compared again here, because MySQL matches usernames regardless of case.
            found |= {user.username: viewer_for(user) for user in users if user.username in rest}
    return found
