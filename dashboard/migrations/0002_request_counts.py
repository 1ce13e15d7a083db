from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("dashboard", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="RequestCount",
            fields=[
                ("subscriber", models.TextField(primary_key=True, serialize=False)),
                ("requests", models.PositiveIntegerField()),
                ("expires_at", models.DateTimeField(db_index=True)),
            ],
            options={
                "default_permissions": [],
            },
        ),
        # The counts last a minute, so they are not worth a write to the disk or to a standby.
        migrations.RunSQL("ALTER TABLE dashboard_requestcount SET UNLOGGED", migrations.RunSQL.noop),
    ]
