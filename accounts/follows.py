from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.models import Follow, User


def set_following(*, follower: User, creator: User, following: bool) -> None:
    if not following:
        Follow.objects.filter(follower=follower, creator=creator).delete()
    elif follower == creator:
        raise ValidationError(_("You cannot follow yourself."))
    else:
        Follow.objects.get_or_create(follower=follower, creator=creator)
