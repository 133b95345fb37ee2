from django.conf import settings
from django.db import models

from videos.models import Revision


class Verdict(models.TextChoices):
    APPROVE = "approve"
    REJECT = "reject"


class Decision(models.Model):
    """The record of one review. It outlives the video, so that deleting hides no rejection."""

    revision = models.ForeignKey(Revision, models.SET_NULL, null=True, related_name="decisions")
    title = models.CharField(max_length=Revision.TITLE_LENGTH)
    uploader = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    moderator = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    verdict = models.CharField(max_length=10, choices=Verdict)
    reason = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.verdict}: {self.title}"
