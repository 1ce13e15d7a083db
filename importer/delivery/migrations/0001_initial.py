from django.db import migrations, models

import importer.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Day",
            fields=[
                ("date", models.DateField(primary_key=True, serialize=False)),
                ("quota", models.IntegerField(blank=True, null=True)),
                ("sent", models.IntegerField(default=0, help_text="Requests that may have reached the API.")),
                (
                    "counts",
                    models.BooleanField(
                        default=False, help_text="The API took or judged a file, so the ramp advances."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    importer.ids.ObjectIdField(
                        db_collation="C",
                        default=importer.ids.new_id,
                        editable=False,
                        max_length=24,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("filename", models.TextField(db_index=True)),
                (
                    "status",
                    models.TextField(
                        choices=[
                            ("processing", "Processing"),
                            ("processed", "Processed"),
                            ("failed", "Failed"),
                        ],
                        default="processing",
                    ),
                ),
                ("payload", models.TextField(blank=True)),
                (
                    "digest",
                    models.TextField(blank=True, help_text="Equal for files that hold the same JSON."),
                ),
                (
                    "stored_as",
                    models.TextField(
                        blank=True, help_text="Its name in the processed or failed folder.", null=True
                    ),
                ),
                ("started_at", models.DateTimeField(db_index=True)),
                ("processed_at", models.DateTimeField(blank=True, null=True)),
                ("failed_at", models.DateTimeField(blank=True, null=True)),
                ("retry_at", models.DateTimeField(blank=True, null=True)),
                (
                    "attempts",
                    models.IntegerField(default=0, help_text="Requests that may have reached the API."),
                ),
                (
                    "strikes",
                    models.IntegerField(
                        default=0, help_text="Failed attempts that count towards the retry limit."
                    ),
                ),
                (
                    "token",
                    models.UUIDField(blank=True, help_text="That of the run which is sending it.", null=True),
                ),
                ("response_status", models.IntegerField(blank=True, null=True, verbose_name="HTTP status")),
                ("response_body", models.TextField(blank=True, verbose_name="answer")),
                ("error_message", models.TextField(blank=True)),
            ],
            options={
                "verbose_name_plural": "deliveries",
                "indexes": [
                    models.Index(models.F("status"), models.F("started_at"), name="delivery_by_status")
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("status__in", ["processing", "processed", "failed"])),
                        name="delivery_status_is_known",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("stored_as", None)),
                        fields=("filename",),
                        name="delivery_one_claim_a_name",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Gate",
            fields=[
                ("id", models.BooleanField(default=True, primary_key=True, serialize=False)),
                ("paused", models.BooleanField(default=False)),
                (
                    "ramp_start",
                    models.DateField(help_text="Earlier days do not count towards the ramp.", null=True),
                ),
                ("folder_problem", models.TextField(blank=True)),
                ("ready_since", models.DateTimeField(help_text="When files began to wait.", null=True)),
                ("last_sent_at", models.DateTimeField(null=True)),
                ("luck", models.FloatField(default=0.5, help_text="Picks the next request's jitter.")),
                (
                    "answered_at",
                    models.DateTimeField(help_text="When the API last took or judged a file.", null=True),
                ),
                (
                    "stumbled",
                    models.BooleanField(
                        default=False, help_text="The last request arrived, and settled nothing."
                    ),
                ),
                (
                    "streak",
                    models.JSONField(
                        default=list, help_text="The files that have met passing trouble in a row."
                    ),
                ),
                (
                    "quiet_until",
                    models.DateTimeField(help_text="As the API asked with Retry-After.", null=True),
                ),
                ("blockage", models.TextField(blank=True, help_text="Why only probes are sent.")),
                ("needs_person", models.BooleanField(default=False)),
                ("probes", models.IntegerField(default=0)),
                ("probe_at", models.DateTimeField(null=True)),
            ],
            options={
                "constraints": [models.CheckConstraint(condition=models.Q(("id", True)), name="one_gate")],
            },
        ),
    ]
