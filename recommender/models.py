from django.db import models
from django.utils import timezone


class TrainingRun(models.Model):
    class Status(models.TextChoices):
        RUNNING = "running"
        PUBLISHED = "published"
        SKIPPED = "skipped"  # nothing was wrong, but there was nothing to publish
        WITHHELD = "withheld"  # the new model did clearly worse
        FAILED = "failed"

    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    scheduled = models.BooleanField(default=False)
    status = models.CharField(max_length=10, choices=Status, default=Status.RUNNING)
    message = models.TextField(blank=True)
    summary = models.JSONField(default=dict, help_text="Sizes, seconds by phase, and scores.")

    def __str__(self) -> str:
        return f"Run {self.pk}: {self.status}"


class Artifact(models.Model):
    """One version of one part of the model: a folder of arrays in the `models` storage."""

    kind = models.CharField(max_length=20)
    run = models.ForeignKey(TrainingRun, models.SET_NULL, null=True, related_name="artifacts")
    as_of = models.BigIntegerField(help_text="When its feedback was read, in Unix microseconds.")
    folder = models.CharField(max_length=100)
    format = models.SmallIntegerField(default=1)
    arrays = models.JSONField(help_text="The names of the arrays in the folder.")
    details = models.JSONField(default=dict)
    retired = models.BooleanField(default=False, help_text="Taken out of service by a rollback.")

    def __str__(self) -> str:
        return self.folder


class Impression(models.Model):
    """One video on one page of a feed. Its keys are plain numbers, so it is cheap to write."""

    at = models.BigIntegerField(db_index=True, help_text="Unix microseconds.")
    viewer = models.IntegerField(null=True, help_text="None for a visitor without feedback.")
    video = models.IntegerField()
    position = models.IntegerField(help_text="In the scroll, from 0.")
    source = models.CharField(max_length=20)
    run = models.BigIntegerField(null=True, help_text="The training run in service.")

    def __str__(self) -> str:
        return f"Video {self.video} from {self.source}"
