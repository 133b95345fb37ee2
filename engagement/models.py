"""Feedback. Every time here is in Unix microseconds (`clipwell.clock`)."""

from django.db import models

from accounts.models import User, Viewer
from videos.models import Video


class Play(models.Model):
    """One viewing."""

    # The indexes below serve both keys; each further index would slow imports down.
    viewer = models.ForeignKey(Viewer, models.CASCADE, db_index=False)
    video = models.ForeignKey(Video, models.CASCADE, db_index=False, related_name="viewings")
    at = models.BigIntegerField(db_index=True)
    watched = models.FloatField(null=True, help_text="Seconds; more than the duration if looped.")
    duration = models.FloatField(null=True)
    position = models.FloatField(null=True, help_text="Where the player last was, in seconds.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["video", "viewer", "at"], name="play_once")]
        # With all that a feed request reads, so that it need not visit the scattered rows.
        indexes = [
            models.Index(
                fields=["viewer", "at", "video", "watched", "duration"], name="play_history"
            )
        ]

    def __str__(self) -> str:
        return f"Viewer {self.viewer_id} played {self.video_id}"


class Vote(models.IntegerChoices):
    DISLIKE = -1
    NONE = 0
    LIKE = 1


class Reaction(models.Model):
    """What a viewer thinks of a video now. Undoing keeps the row, so that the change is dated."""

    viewer = models.ForeignKey(Viewer, models.CASCADE, db_index=False)
    video = models.ForeignKey(Video, models.CASCADE, db_index=False, related_name="reactions")
    vote = models.SmallIntegerField(choices=Vote, default=Vote.NONE)
    voted_at = models.BigIntegerField(default=0)
    favorite = models.BooleanField(default=False)
    favorited_at = models.BigIntegerField(default=0)
    dismissed = models.BooleanField(db_default=False, default=False, help_text="Not interested.")
    at = models.BigIntegerField(db_index=True, help_text="The time of the latest change.")
    stored_at = models.BigIntegerField(db_index=True, help_text="Later than `at` for an import.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["video", "viewer"], name="reaction_once")]
        indexes = [models.Index(fields=["viewer", "at"], name="reaction_history")]

    def __str__(self) -> str:
        return f"Viewer {self.viewer_id} on {self.video_id}"


class HiddenCreator(models.Model):
    """None of this creator's videos is recommended to the viewer."""

    viewer = models.ForeignKey(Viewer, models.CASCADE)
    creator = models.ForeignKey(User, models.CASCADE, related_name="hidden_by")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["viewer", "creator"], name="hidden_once")]

    def __str__(self) -> str:
        return f"Viewer {self.viewer_id} hid {self.creator_id}"
