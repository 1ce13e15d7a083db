"""The mirror holds only the deliveries of the target `default`, so those of other targets leave no marks."""

from django.db import migrations

CHANGED_ROWS = {"insert": ["added"], "update": ["added", "removed"], "delete": ["removed"]}


def marking(event: str, condition: str) -> str:
    keys = " UNION ".join(
        f"SELECT DISTINCT filename FROM {rows} WHERE {condition}" for rows in CHANGED_ROWS[event]
    )
    return f"""
        CREATE OR REPLACE FUNCTION mirror_delivery_delivery_{event}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            INSERT INTO mirror_mark (collection, key)
            SELECT 'crawler_scheduler_tracking', filename FROM ({keys}) AS changed;
            RETURN NULL;
        END $$"""


class Migration(migrations.Migration):
    dependencies = [("mirror", "0003_describe_versions"), ("delivery", "0002_targets")]

    operations = [
        migrations.RunSQL([marking(event, "target = 'default'")], [marking(event, "true")])
        for event in CHANGED_ROWS
    ]
