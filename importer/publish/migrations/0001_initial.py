from django.db import migrations, models

import importer.publish.channels.models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Channel",
            fields=[
                (
                    "name",
                    models.TextField(
                        help_text="It is part of each address, and cannot be changed.",
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "title",
                    models.TextField(blank=True, help_text="What readers call it. If left empty, its name."),
                ),
                (
                    "where",
                    models.TextField(
                        blank=True, help_text="Which listings it holds. If left empty, all of them."
                    ),
                ),
                (
                    "public",
                    models.BooleanField(
                        default=False, help_text="Anyone may read it, with no token or secret."
                    ),
                ),
                (
                    "page_template",
                    models.TextField(
                        blank=True,
                        help_text="A listing's page on your site, such as https://board.example/jobs/{id}.",
                    ),
                ),
                (
                    "tracking",
                    models.JSONField(
                        blank=True, default=dict, help_text="Parameters that are added to links."
                    ),
                ),
                (
                    "newest",
                    models.PositiveIntegerField(
                        default=100, help_text="How many listings rss.xml and feed.json hold."
                    ),
                ),
                (
                    "secret",
                    models.TextField(default=importer.publish.channels.models.new_secret, editable=False),
                ),
                ("updated_at", models.DateTimeField(auto_now=True)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
    ]
