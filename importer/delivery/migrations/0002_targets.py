"""Any number of targets, and a history of attempts. What was stored before belongs to the target `default`."""

import django.db.models.deletion
from django.db import migrations, models

KEEP_LAST_ANSWERS = """
    INSERT INTO delivery_attempt (delivery_id, at, message, response_status, response_body)
    SELECT id, coalesce(processed_at, failed_at, started_at), coalesce(nullif(error_message, ''), 'Delivered.'),
        response_status, left(response_body, 65536)
    FROM delivery_delivery WHERE error_message <> '' OR status = 'processed'"""


class Migration(migrations.Migration):
    dependencies = [
        ("delivery", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Attempt",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                ("at", models.DateTimeField()),
                ("message", models.TextField()),
                ("response_status", models.IntegerField(blank=True, null=True, verbose_name="HTTP status")),
                ("response_body", models.TextField(blank=True, verbose_name="answer")),
            ],
            options={
                "ordering": ["pk"],
                "default_permissions": [],
            },
        ),
        migrations.CreateModel(
            name="Target",
            fields=[
                ("name", models.TextField(default="default", primary_key=True, serialize=False)),
                ("url", models.TextField(blank=True)),
                ("headers", models.JSONField(blank=True, default=dict)),
                (
                    "own_pace",
                    models.JSONField(
                        blank=True, default=dict, help_text="The pace's values that were set here."
                    ),
                ),
                (
                    "own_folders",
                    models.JSONField(blank=True, default=dict, help_text="The folders that were set here."),
                ),
                ("any_409_delivered", models.BooleanField(default=False)),
                (
                    "quote_key",
                    models.BooleanField(default=False, help_text="Send the Idempotency-Key in quotes."),
                ),
                (
                    "channel",
                    models.TextField(blank=True, help_text="The channel that is pushed. Blank for files."),
                ),
                (
                    "body",
                    models.TextField(blank=True, help_text="A JMESPath expression that shapes each event."),
                ),
                ("secret", models.TextField(blank=True, help_text="The key that signs each event.")),
            ],
        ),
        migrations.CreateModel(
            name="WorkerSettings",
            fields=[
                ("id", models.BooleanField(default=True, primary_key=True, serialize=False)),
                ("environment", models.JSONField()),
            ],
            options={
                "default_permissions": [],
            },
        ),
        migrations.RemoveConstraint(
            model_name="delivery",
            name="delivery_one_claim_a_name",
        ),
        migrations.RemoveConstraint(
            model_name="gate",
            name="one_gate",
        ),
        migrations.RemoveField(
            model_name="gate",
            name="id",
        ),
        migrations.AddField(
            model_name="day",
            name="target",
            field=models.TextField(default="default"),
        ),
        migrations.AddField(
            model_name="delivery",
            name="answered_at",
            field=models.DateTimeField(blank=True, help_text="When its last attempt ended.", null=True),
        ),
        migrations.AddField(
            model_name="delivery",
            name="event",
            field=models.TextField(blank=True, db_default="", default="", help_text="Blank for a file."),
        ),
        migrations.AddField(
            model_name="delivery",
            name="key",
            field=models.TextField(
                blank=True, db_default="", default="", help_text="Its Idempotency-Key, as sent."
            ),
        ),
        migrations.AddField(
            model_name="delivery",
            name="maybe_delivered",
            field=models.BooleanField(
                db_default=False, default=False, help_text="An attempt ended without a clear refusal."
            ),
        ),
        migrations.AddField(
            model_name="delivery",
            name="target",
            field=models.TextField(db_default="default", default="default"),
        ),
        migrations.AddField(
            model_name="gate",
            name="is_slow",
            field=models.BooleanField(default=False, help_text="The last request held its thread for long."),
        ),
        migrations.AddField(
            model_name="gate",
            name="target_name",
            field=models.TextField(default="default", primary_key=True, serialize=False),
        ),
        migrations.AlterField(
            model_name="day",
            name="counts",
            field=models.BooleanField(
                default=False, help_text="The API accepted or rejected something, so the ramp advances."
            ),
        ),
        migrations.AlterField(
            model_name="delivery",
            name="token",
            field=models.UUIDField(
                blank=True, help_text="The fencing token of the task that sends it.", null=True
            ),
        ),
        migrations.AlterField(
            model_name="gate",
            name="answered_at",
            field=models.DateTimeField(help_text="When the API last accepted or rejected one.", null=True),
        ),
        migrations.AlterField(
            model_name="gate",
            name="blockage",
            field=models.TextField(blank=True, help_text="Why only single probing requests are sent."),
        ),
        migrations.AlterField(
            model_name="gate",
            name="quiet_until",
            field=models.DateTimeField(help_text="The end of the API's Retry-After.", null=True),
        ),
        migrations.AlterField(
            model_name="gate",
            name="ready_since",
            field=models.DateTimeField(help_text="When something began to wait.", null=True),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(
                models.F("target"), models.F("status"), models.F("started_at"), name="delivery_by_target"
            ),
        ),
        migrations.AddConstraint(
            model_name="delivery",
            constraint=models.UniqueConstraint(
                condition=models.Q(("stored_as", None)),
                fields=("target", "filename"),
                name="delivery_one_claim_a_name",
            ),
        ),
        migrations.AddField(
            model_name="attempt",
            name="delivery",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="history", to="delivery.delivery"
            ),
        ),
        migrations.AddConstraint(
            model_name="workersettings",
            constraint=models.CheckConstraint(condition=models.Q(("id", True)), name="one_worker_settings"),
        ),
        migrations.RenameField("gate", "luck", "jitter_fraction"),
        migrations.AlterField(
            model_name="gate",
            name="jitter_fraction",
            field=models.FloatField(
                default=0.5,
                help_text="Where the next request's delay lies between the least and the most jitter.",
            ),
        ),
        migrations.RenameField("gate", "streak", "failing_names"),
        migrations.AlterField(
            model_name="gate",
            name="failing_names",
            field=models.JSONField(
                default=list,
                help_text="What has had a transient error since the API last accepted or rejected one.",
            ),
        ),
        migrations.RenameField("gate", "stumbled", "last_request_failed"),
        migrations.AlterField(
            model_name="gate",
            name="last_request_failed",
            field=models.BooleanField(
                default=False, help_text="The last request reached the API, and has to be repeated."
            ),
        ),
        # Django cannot migrate to a composite primary key by itself.
        migrations.RunSQL(
            "ALTER TABLE delivery_day DROP CONSTRAINT delivery_day_pkey, ADD PRIMARY KEY (target, date)",
            "ALTER TABLE delivery_day DROP CONSTRAINT delivery_day_pkey, ADD PRIMARY KEY (date)",
            state_operations=[
                migrations.AlterField(
                    model_name="day",
                    name="date",
                    field=models.DateField(),
                ),
                migrations.AddField(
                    model_name="day",
                    name="pk",
                    field=models.CompositePrimaryKey(
                        "target", "date", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
            ],
        ),
        migrations.RunSQL(KEEP_LAST_ANSWERS, migrations.RunSQL.noop),
    ]
