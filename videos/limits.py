"""How much one file, and one person, may put on the site."""

from django.conf import settings
from django.db.models import Sum
from django.utils.translation import gettext as _

from accounts.models import User
from videos.media.ffmpeg import BadMedia
from videos.models import Upload, Video


class TooLarge(BadMedia):
    pass


def check_size(size: int, limit: int) -> None:
    if not size:
        raise BadMedia(_("The file is empty."))
    if size > limit:
        raise TooLarge(too_large_message(limit))


def check_quota(owner: User, size: int) -> None:
    """Unfinished uploads count at their full length."""
    kept = Video.objects.filter(owner=owner).aggregate(sum=Sum("size", default=0))
    coming = Upload.objects.filter(owner=owner, video=None).aggregate(sum=Sum("length", default=0))
    left = max(0, settings.USER_QUOTA_BYTES - kept["sum"] - coming["sum"])
    if size > left:
        message = _("You have %(left)s MB left of your %(quota)s MB. Delete a video to make room.")
        raise TooLarge(
            message % {"left": left // 2**20, "quota": settings.USER_QUOTA_BYTES // 2**20}
        )


def reserve(owner: User, size: int) -> None:
    """Check the quota and hold it until the transaction ends, against uploads made together."""
    User.objects.select_for_update().values("pk").get(pk=owner.pk)
    check_quota(owner, size)


def too_large_message(limit: int) -> str:
    return _("The file is larger than the limit of %(limit)s MB.") % {"limit": limit // 2**20}
