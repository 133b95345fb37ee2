import secrets
from collections.abc import Sequence

from django.contrib.auth.hashers import make_password
from django.db.models.functions import Lower

from accounts.models import USERNAME, User, Viewer
from clipwell.database import batches


def create_first_admin() -> tuple[str, str] | None:
    """The new admin's username and random password, or None if the site has an admin."""
    if User.objects.filter(is_superuser=True).exists():
        return None
    username, password = _free_usernames(["admin"])[0], secrets.token_hex(10)
    User.objects.create_superuser(username, password=password)
    return username, password


def create_imported_viewers(names: Sequence[str], kind: Viewer.Kind) -> None:
    """Terminals, or active accounts without a password, for names that a log uses."""
    if kind != Viewer.Kind.ACCOUNT:
        Viewer.objects.bulk_create((Viewer(kind=kind, imported_name=name) for name in names), 1000)
        return
    no_password = make_password(None)
    for batch in batches(names):
        name_of = dict(zip(_free_usernames(batch), batch, strict=True))
        User.objects.bulk_create(User(username=name, password=no_password) for name in name_of)
        # Read back, because MySQL does not return the keys of a bulk insert.
        created = User.objects.filter(username__in=name_of).values_list("username", "pk")
        Viewer.objects.bulk_create(
            Viewer(kind=kind, user_id=pk, imported_name=name_of[username])
            for username, pk in created.order_by("pk")
        )


def _free_usernames(wishes: Sequence[str]) -> list[str]:
    """Each wish where it is a valid and unused username, and a random one where it is not."""
    lowered = User.objects.annotate(lowered=Lower("username"))
    clashing = lowered.filter(lowered__in=[wish.lower() for wish in wishes])
    taken = set(clashing.values_list("lowered", flat=True))
    usernames = []
    for wish in wishes:
        usable = wish.lower() not in taken and USERNAME.match(wish)
        usernames.append(wish if usable else f"user-{secrets.token_hex(6)}")
        taken.add(wish.lower())
    return usernames
