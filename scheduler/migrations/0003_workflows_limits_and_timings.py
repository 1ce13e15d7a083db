"""Priorities, workflows, stored results, limits and histograms."""

import datetime

import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("scheduler", "0002_count_tasks"),
    ]

    operations = [
        migrations.CreateModel(
            name="Limit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("scope", models.CharField(choices=[("actor", "Actor"), ("queue", "Queue")], max_length=5)),
                ("name", models.CharField(max_length=200)),
                (
                    "concurrency",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="The most tasks that run at once.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(
                                1, "A concurrency or rate must be at least 1. To stop a queue, pause it."
                            ),
                            django.core.validators.MaxValueValidator(
                                1000000, "A concurrency or rate must be at most 1,000,000."
                            ),
                        ],
                    ),
                ),
                (
                    "rate",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="The most tasks that start in one period.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(
                                1, "A concurrency or rate must be at least 1. To stop a queue, pause it."
                            ),
                            django.core.validators.MaxValueValidator(
                                1000000, "A concurrency or rate must be at most 1,000,000."
                            ),
                        ],
                    ),
                ),
                (
                    "period",
                    models.DurationField(
                        default=datetime.timedelta(seconds=1),
                        validators=[
                            django.core.validators.MinValueValidator(
                                datetime.timedelta(seconds=1),
                                "The period must be between a second and a year.",
                            ),
                            django.core.validators.MaxValueValidator(
                                datetime.timedelta(days=366),
                                "The period must be between a second and a year.",
                            ),
                        ],
                    ),
                ),
                ("next_start_at", models.DateTimeField(editable=False, null=True)),
            ],
            options={
                "ordering": ["scope", "name"],
            },
        ),
        migrations.CreateModel(
            name="OpenGroup",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("remaining", models.IntegerField(help_text="The members that have not succeeded yet.")),
            ],
        ),
        migrations.CreateModel(
            name="TimingTotal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("hour", models.DateTimeField(db_index=True)),
                ("actor", models.TextField()),
                ("measure", models.TextField(choices=[("duration", "Duration"), ("wait", "Wait")])),
                ("bucket", models.FloatField(help_text="Its upper bound, in seconds.")),
                ("attempts", models.BigIntegerField()),
                ("seconds", models.FloatField()),
            ],
        ),
        migrations.AddField(
            model_name="task",
            name="claimed_ahead",
            field=models.BooleanField(db_default=False),
        ),
        migrations.AddField(
            model_name="task",
            name="priority",
            field=models.IntegerField(db_default=0, help_text="Lower runs first."),
        ),
        migrations.AddField(
            model_name="task",
            name="result_expires_at",
            field=models.DateTimeField(blank=True, help_text="Set by store_results.", null=True),
        ),
        migrations.AddField(
            model_name="task",
            name="workflow",
            field=models.UUIDField(
                blank=True, help_text="Shared by the tasks of a pipeline or group.", null=True
            ),
        ),
        migrations.AddField(
            model_name="worker",
            name="backend_pid",
            field=models.IntegerField(blank=True, null=True),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("state", "ENQUEUED")),
                fields=["queue", "priority", "run_at"],
                name="task_in_order",
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("state", "ENQUEUED")),
                fields=["queue", "actor", "priority", "run_at"],
                name="task_in_order_by_actor",
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("workflow__isnull", False)), fields=["workflow"], name="task_by_workflow"
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("schedule", ""), _negated=True),
                fields=["schedule", "run_at"],
                name="task_by_schedule",
            ),
        ),
        migrations.AddConstraint(
            model_name="limit",
            constraint=models.UniqueConstraint(
                fields=("scope", "name"),
                name="one_limit_each",
                violation_error_message="It has a limit already.",
            ),
        ),
        migrations.AddConstraint(
            model_name="limit",
            constraint=models.CheckConstraint(
                condition=models.Q(("concurrency__isnull", False), ("rate__isnull", False), _connector="OR"),
                name="limit_limits_something",
                violation_error_message="Give a concurrency, a rate or both.",
            ),
        ),
        # Each finished task leaves dead entries at the front of the indexes that claims read. By default they
        # would stay until a fifth of the table, which is mostly history, had changed.
        migrations.RunSQL(
            "ALTER TABLE scheduler_task SET (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 5000, vacuum_index_cleanup = on)",
            "ALTER TABLE scheduler_task RESET (autovacuum_vacuum_scale_factor, autovacuum_vacuum_threshold, vacuum_index_cleanup)",
        ),
    ]
