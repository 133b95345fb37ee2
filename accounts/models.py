import re
import uuid

from django.contrib.auth.models import AbstractUser
from django.core.validators import RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from clipwell.database import ExactCharField

# ASCII only, so that nobody can pose as another with look-alike letters. Display names are free.
USERNAME = re.compile(r"\A[A-Za-z0-9_][A-Za-z0-9_.-]{0,39}\Z")
USERNAME_VALIDATORS = [
    RegexValidator(
        USERNAME,
        _("Use up to 40 letters (a to z), digits, dots, dashes and underscores."),
    )
]


class User(AbstractUser):
    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]
    display_name = models.CharField(_("display name"), max_length=60, blank=True)
    bio = models.TextField(_("about you"), max_length=500, blank=True)
    is_moderator = models.BooleanField(
        _("moderator"), default=False, help_text=_("Can watch, approve and reject uploads.")
    )

    def get_full_name(self) -> str:
        return self.display_name or self.username

    get_short_name = get_full_name

    @property
    def can_review(self) -> bool:
        return self.is_moderator or self.is_superuser


class Viewer(models.Model):
    """Whoever feedback belongs to. Recommendations are made for viewers, not for accounts."""

    class Kind(models.TextChoices):
        ACCOUNT = "account"
        TERMINAL = "terminal"
        VISITOR = "visitor"

    id = models.AutoField(primary_key=True)  # 32 bits, as packed in arrays and Redis
    kind = models.CharField(max_length=10, choices=Kind)
    user = models.OneToOneField(User, models.CASCADE, null=True, blank=True)
    imported_name = ExactCharField(max_length=150, null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["imported_name", "kind"], name="viewer_imported_once")
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"


class Token(models.Model):
    """An API credential. Only its hash is kept, so a copy of the database cannot use it."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Token {self.pk}"


class Follow(models.Model):
    follower = models.ForeignKey(User, models.CASCADE, related_name="follows")
    creator = models.ForeignKey(User, models.CASCADE, related_name="followers")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["follower", "creator"], name="follow_once")]

    def __str__(self) -> str:
        return f"{self.follower_id} follows {self.creator_id}"


class Terminal(models.Model):
    """A screen that a household shares. It has its own history, and none of its owner's rights."""

    NAME_LENGTH = 60

    public_id = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    viewer = models.OneToOneField(Viewer, models.CASCADE)
    owner = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="terminals")
    name = models.CharField(max_length=NAME_LENGTH)
    digest = models.CharField(max_length=64, unique=True, help_text="Of its token.")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class Pairing(models.Model):
    """A screen that shows `code` and waits for an owner. Only the screen knows the device code."""

    code = models.CharField(max_length=8, unique=True)
    digest = models.CharField(max_length=64, unique=True, help_text="Of the device code.")
    expires_at = models.DateTimeField(db_index=True)
    terminal = models.OneToOneField(Terminal, models.CASCADE, null=True)

    def __str__(self) -> str:
        return f"Pairing {self.pk}"
