import secrets
from typing import TypedDict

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


class Rendition(TypedDict):
    name: str  # such as "720p"
    width: int
    height: int
    bitrate: int
    mp4: str  # its name in storage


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

    original = models.FileField(blank=True)
    size = models.BigIntegerField(default=0, help_text="Bytes of the original, for the quota.")
    mp4 = models.FileField(blank=True, help_text="The rendition that is made first.")
    # On this row, so that a card needs no join.
    renditions = models.JSONField(default=list, blank=True)
    hls = models.FileField(blank=True, help_text="The playlist that lists the renditions.")
    storyboard = models.FileField(blank=True)
    storyboard_layout = models.JSONField(null=True, blank=True)
    poster = models.FileField(blank=True, help_text="A frame, for when the revision has no cover.")
    poster_placeholder = models.TextField(blank=True)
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
    cover_placeholder = models.TextField(blank=True)
    cover_time = models.FloatField(null=True, blank=True, help_text="The frame chosen as cover.")
    languages = models.JSONField(default=list, blank=True, help_text="Of its captions, for cards.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["video", "number"], name="revision_number")]

    def __str__(self) -> str:
        return self.title


class Caption(models.Model):
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="captions", db_index=False)
    language = models.CharField(max_length=35)
    vtt = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["revision", "language"], name="caption_language")
        ]

    def __str__(self) -> str:
        return self.language


class Job(models.Model):
    """Conversion that a video still needs. Only unfinished work has a row, in queue order."""

    class Step(models.TextChoices):
        PLAYABLE = "playable"
        RENDITIONS = "renditions"

    video = models.OneToOneField(Video, models.CASCADE)
    step = models.CharField(max_length=10, choices=Step)
    state = models.CharField(max_length=10, choices=Processing, default=Processing.QUEUED)
    attempts = models.SmallIntegerField(default=0)
    percent = models.SmallIntegerField(default=0)
    reason = models.TextField(blank=True, help_text="Why the last attempt failed, for the owner.")
    touched_at = models.DateTimeField(default=timezone.now, help_text="Last sign of work.")

    def __str__(self) -> str:
        return f"{self.step} of {self.video_id}"


class Upload(models.Model):
    """A file that arrives in parts. Once it is a video, the row only answers repeated requests."""

    public_id = models.CharField(max_length=PUBLIC_ID_LENGTH, unique=True, default=new_public_id)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT)
    length = models.BigIntegerField()
    offset = models.BigIntegerField(default=0)
    metadata = models.TextField(blank=True, help_text="The client's own, which tus hands back.")
    expires_at = models.DateTimeField(db_index=True)
    video = models.OneToOneField(Video, models.CASCADE, null=True, blank=True)

    def __str__(self) -> str:
        return self.public_id

    @property
    def folder(self) -> str:
        return f"uploads/{self.public_id}"


class Part(models.Model):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="parts")
    offset = models.BigIntegerField()
    file = models.FileField()

    def __str__(self) -> str:
        return f"{self.upload_id} from {self.offset}"


class Term(models.Model):
    """One entry of the search index: a hashed word of a video's approved revision."""

    pk = models.CompositePrimaryKey("word", "video")
    word = models.BigIntegerField()
    video = models.ForeignKey(Video, models.CASCADE, related_name="terms")
    weight = models.SmallIntegerField()

    def __str__(self) -> str:
        return f"{self.word} in {self.video_id}"
