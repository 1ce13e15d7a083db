import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("feeds", "0004_copies_keep_their_text"),
    ]

    operations = [
        migrations.CreateModel(
            name="HostPace",
            fields=[
                ("name", models.TextField(primary_key=True, serialize=False)),
                ("recent", models.JSONField(default=list)),
                ("held_until", models.FloatField(default=0)),
                ("queue_ends_at", models.FloatField(default=0)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="PausedRead",
            fields=[
                (
                    "feed",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="feeds.feed",
                    ),
                ),
                ("task_id", models.TextField()),
                ("started_at", models.DateTimeField()),
                ("refusals", models.IntegerField(default=0)),
                ("cookies", models.TextField(default="[]")),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="importlog",
            name="notes",
            field=models.TextField(
                blank=True,
                db_default="",
                default="",
                help_text="Which jobs' details could not be fetched, and why.",
            ),
        ),
        migrations.CreateModel(
            name="SavedPage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.BinaryField()),
                ("url", models.TextField()),
                ("charset", models.TextField(null=True)),
                ("body", models.BinaryField()),
                (
                    "read",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pages",
                        to="feeds.pausedread",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Detail",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.BinaryField()),
                ("digest", models.BinaryField()),
                ("asked_at", models.DateTimeField()),
                ("failures", models.IntegerField(default=0)),
                ("is_current", models.BooleanField(default=True)),
                ("text", models.TextField(null=True)),
                (
                    "feed",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="details",
                        to="feeds.feed",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "constraints": [models.UniqueConstraint(fields=("feed", "key"), name="detail_key")],
            },
        ),
    ]
