"""The one rule of who may see a video. Pages, the API, search, feeds and files all ask here."""

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q, QuerySet

from accounts.models import User
from videos.models import Privacy, Processing, Review, Video

Anyone = User | AnonymousUser

RELEASED = Q(processing=Processing.READY, review=Review.APPROVED)
LISTED = RELEASED & Q(privacy=Privacy.PUBLIC)
SHARED = RELEASED & ~Q(privacy=Privacy.PRIVATE)


def listed() -> QuerySet[Video]:
    """What the site may offer unasked: in feeds, lists and search."""
    return Video.objects.filter(LISTED)


def watchable_by(user: Anyone) -> QuerySet[Video]:
    """What this person may open by its address."""
    if not isinstance(user, User):
        return Video.objects.filter(SHARED)
    if user.can_review:
        return Video.objects.all()
    return Video.objects.filter(SHARED | Q(owner=user))


def open_to_feedback(user: Anyone) -> QuerySet[Video]:
    """Previews by the owner and moderators do not count as plays."""
    return watchable_by(user).filter(RELEASED)
