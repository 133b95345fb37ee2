import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import clipwell.database
import videos.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Revision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.IntegerField(default=1)),
                ("title", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True)),
                ("tags", models.JSONField(blank=True, default=list)),
                ("cover", models.FileField(blank=True, upload_to="")),
                ("cover_placeholder", models.TextField(blank=True)),
                (
                    "cover_time",
                    models.FloatField(
                        blank=True, help_text="The frame chosen as cover.", null=True
                    ),
                ),
                (
                    "languages",
                    models.JSONField(
                        blank=True, default=list, help_text="Of its captions, for cards."
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "public_id",
                    models.CharField(
                        default=videos.models.new_public_id, max_length=13, unique=True
                    ),
                ),
                ("length", models.BigIntegerField()),
                ("offset", models.BigIntegerField(default=0)),
                (
                    "metadata",
                    models.TextField(
                        blank=True, help_text="The client's own, which tus hands back."
                    ),
                ),
                ("expires_at", models.DateTimeField(db_index=True)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Part",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("offset", models.BigIntegerField()),
                ("file", models.FileField(upload_to="")),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="parts",
                        to="videos.upload",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Video",
            fields=[
                ("id", models.AutoField(primary_key=True, serialize=False)),
                (
                    "public_id",
                    models.CharField(
                        default=videos.models.new_public_id, max_length=13, unique=True
                    ),
                ),
                (
                    "imported_name",
                    clipwell.database.ExactCharField(
                        blank=True, max_length=150, null=True, unique=True
                    ),
                ),
                (
                    "processing",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("ready", "Ready"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                (
                    "review",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("approved", "Approved"),
                            ("rejected", "Rejected"),
                        ],
                        default="pending",
                        max_length=10,
                    ),
                ),
                (
                    "privacy",
                    models.CharField(
                        choices=[
                            ("public", "Public"),
                            ("unlisted", "Unlisted: only people with the link"),
                            ("private", "Private: only you and moderators"),
                        ],
                        default="public",
                        max_length=10,
                    ),
                ),
                (
                    "reason",
                    models.TextField(
                        blank=True, help_text="Why it failed or was rejected, for its owner."
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("published_at", models.DateTimeField(blank=True, null=True)),
                ("original", models.FileField(blank=True, upload_to="")),
                (
                    "size",
                    models.BigIntegerField(
                        default=0, help_text="Bytes of the original, for the quota."
                    ),
                ),
                (
                    "mp4",
                    models.FileField(
                        blank=True, help_text="The rendition that is made first.", upload_to=""
                    ),
                ),
                ("renditions", models.JSONField(blank=True, default=list)),
                (
                    "hls",
                    models.FileField(
                        blank=True,
                        help_text="The playlist that lists the renditions.",
                        upload_to="",
                    ),
                ),
                ("storyboard", models.FileField(blank=True, upload_to="")),
                ("storyboard_layout", models.JSONField(blank=True, null=True)),
                (
                    "poster",
                    models.FileField(
                        blank=True,
                        help_text="A frame, for when the revision has no cover.",
                        upload_to="",
                    ),
                ),
                ("poster_placeholder", models.TextField(blank=True)),
                ("duration", models.FloatField(blank=True, null=True)),
                ("width", models.IntegerField(blank=True, null=True)),
                ("height", models.IntegerField(blank=True, null=True)),
                ("plays", models.BigIntegerField(default=0)),
                ("likes", models.BigIntegerField(default=0)),
                ("dislikes", models.BigIntegerField(default=0)),
                ("favorites", models.BigIntegerField(default=0)),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "revision",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="videos.revision",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="upload",
            name="video",
            field=models.OneToOneField(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                to="videos.video",
            ),
        ),
        migrations.CreateModel(
            name="Term",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "word",
                        "video",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("word", models.BigIntegerField()),
                ("weight", models.SmallIntegerField()),
                (
                    "video",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="terms",
                        to="videos.video",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="revision",
            name="video",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="revisions",
                to="videos.video",
            ),
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "step",
                    models.CharField(
                        choices=[("playable", "Playable"), ("renditions", "Renditions")],
                        max_length=10,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("ready", "Ready"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("attempts", models.SmallIntegerField(default=0)),
                ("percent", models.SmallIntegerField(default=0)),
                (
                    "reason",
                    models.TextField(
                        blank=True, help_text="Why the last attempt failed, for the owner."
                    ),
                ),
                (
                    "touched_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="Last sign of work."
                    ),
                ),
                (
                    "video",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to="videos.video"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Caption",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("language", models.CharField(max_length=35)),
                ("vtt", models.TextField()),
                (
                    "revision",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="captions",
                        to="videos.revision",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("revision", "language"), name="caption_language"
                    )
                ],
            },
        ),
        migrations.AddIndex(
            model_name="video",
            index=models.Index(fields=["published_at"], name="video_latest"),
        ),
        migrations.AddIndex(
            model_name="video",
            index=models.Index(fields=["owner", "published_at"], name="video_by_owner"),
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.UniqueConstraint(fields=("video", "number"), name="revision_number"),
        ),
    ]
