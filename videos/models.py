import secrets

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from clipwell.database import ExactCharField

PUBLIC_ID_LETTERS = "abcdefghijkmnpqrstuvwxyz23456789"
PUBLIC_ID_LENGTH = 13  # 65 random bits: an unlisted video cannot be guessed


def new_public_id() -> str:
    return "".join(PUBLIC_ID_LETTERS[byte % 32] for byte in secrets.token_bytes(PUBLIC_ID_LENGTH))


class Processing(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    READY = "ready"
    FAILED = "failed"


class Review(models.TextChoices):
    PENDING = "pending"
    APPROVED = "approved"
    REJECTED = "rejected"


class Privacy(models.TextChoices):
    PUBLIC = "public", _("Public")
    UNLISTED = "unlisted", _("Unlisted: only people with the link")
    PRIVATE = "private", _("Private: only you and moderators")


class Video(models.Model):
    """`videos.visibility` decides from this row alone who may see it."""

    id = models.AutoField(primary_key=True)  # 32 bits, as packed in arrays and Redis
    public_id = models.CharField(max_length=PUBLIC_ID_LENGTH, unique=True, default=new_public_id)
    imported_name = ExactCharField(max_length=150, null=True, blank=True, unique=True)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, db_index=False
    )
    revision = models.OneToOneField("Revision", models.SET_NULL, null=True, related_name="+")

    processing = models.CharField(max_length=10, choices=Processing, default=Processing.QUEUED)
    review = models.CharField(max_length=10, choices=Review, default=Review.PENDING)
    privacy = models.CharField(max_length=10, choices=Privacy, default=Privacy.PUBLIC)
    reason = models.TextField(blank=True, help_text="Why it failed or was rejected, for its owner.")
    created_at = models.DateTimeField(default=timezone.now)
    published_at = models.DateTimeField(null=True, blank=True)

    attempts = models.SmallIntegerField(default=0)
    touched_at = models.DateTimeField(default=timezone.now, help_text="Last sign of processing.")

    original = models.FileField(blank=True)
    mp4 = models.FileField(blank=True)
    poster = models.FileField(blank=True, help_text="A frame, for when the revision has no cover.")
    duration = models.FloatField(null=True, blank=True)
    width = models.IntegerField(null=True, blank=True)
    height = models.IntegerField(null=True, blank=True)

    plays = models.BigIntegerField(default=0)
    likes = models.BigIntegerField(default=0)
    dislikes = models.BigIntegerField(default=0)
    favorites = models.BigIntegerField(default=0)

    class Meta:
        # None leads with a state column: nearly every row has the same state, and SQLite would
        # still prefer such an index to a list of keys.
        indexes = [
            models.Index(fields=["published_at"], name="video_latest"),
            models.Index(fields=["owner", "published_at"], name="video_by_owner"),
        ]

    def __str__(self) -> str:
        return self.public_id

    @property
    def folder(self) -> str:
        """Where in storage the video's own files are."""
        return f"videos/{self.public_id[:2]}/{self.public_id}"


class Revision(models.Model):
    """What moderators review beside the film itself. It never changes once it is submitted."""

    TITLE_LENGTH = 200
    DESCRIPTION_LENGTH = 5000

    video = models.ForeignKey(Video, models.CASCADE, related_name="revisions")
    number = models.IntegerField(default=1)
    title = models.CharField(max_length=TITLE_LENGTH)
    description = models.TextField(blank=True)
    tags = models.JSONField(default=list, blank=True)
    cover = models.FileField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["video", "number"], name="revision_number")]

    def __str__(self) -> str:
        return self.title


class Term(models.Model):
    """One entry of the search index: a hashed word of a video's approved revision."""

    pk = models.CompositePrimaryKey("word", "video")
    word = models.BigIntegerField()
    video = models.ForeignKey(Video, models.CASCADE, related_name="terms")
    weight = models.SmallIntegerField()

    def __str__(self) -> str:
        return f"{self.word} in {self.video_id}"
