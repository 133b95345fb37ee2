from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from moderation.models import Decision, Verdict
from moderation.selectors import awaiting_review
from videos import search
from videos.models import Review, Revision


class StaleDecision(Exception):
    """The revision is not waiting for review: another moderator was first, or it is not ready."""


def decide(
    *, moderator: User, public_id: str, revision: int, verdict: str, reason: str = ""
) -> Decision:
    """Approve or reject the revision that the moderator saw."""
    if not moderator.can_review:
        raise PermissionDenied
    return _record(moderator, public_id, revision, verdict, reason)


def approve_as_operator(*, public_id: str, revision: int) -> Decision:
    """For commands run on the server. The decision names no moderator."""
    return _record(None, public_id, revision, Verdict.APPROVE, "")


@transaction.atomic
def _record(
    moderator: User | None, public_id: str, revision: int, verdict: str, reason: str
) -> Decision:
    approved = Verdict(verdict) == Verdict.APPROVE
    if not approved and not reason.strip():
        raise ValidationError({"reason": _("Tell the uploader why the video is rejected.")})

    seen = Revision.objects.select_related("video").get(video__public_id=public_id, number=revision)
    if approved:
        outcome = {"review": Review.APPROVED, "published_at": timezone.now()}
    else:
        outcome = {"review": Review.REJECTED, "reason": reason}
    # Conditional, so that of two moderators deciding together, only one succeeds.
    if not awaiting_review().filter(pk=seen.video_id, revision=seen).update(**outcome):
        raise StaleDecision(_("This video is not waiting for review, so nothing was changed."))
    if approved:
        search.index([seen])
    return Decision.objects.create(
        revision=seen,
        title=seen.title,
        uploader_id=seen.video.owner_id,
        moderator=moderator,
        verdict=verdict,
        reason=reason,
    )
