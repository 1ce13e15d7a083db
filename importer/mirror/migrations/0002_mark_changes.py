"""Triggers that mark changed import logs and deliveries, in the transaction that changes them."""

from django.db import migrations

CHANGED_ROWS = {
    "insert": {"NEW": "added"},
    "update": {"NEW": "added", "OLD": "removed"},
    "delete": {"OLD": "removed"},
}


def marking(table: str, key: str, collection: str, event: str) -> migrations.RunSQL:
    name = f"mirror_{table}_{event}"
    keys = " UNION ".join(f"SELECT DISTINCT {key} FROM {rows}" for rows in CHANGED_ROWS[event].values())
    tables = " ".join(f"{age} TABLE AS {rows}" for age, rows in CHANGED_ROWS[event].items())
    return migrations.RunSQL(
        [
            f"""CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                INSERT INTO mirror_mark (collection, key) SELECT '{collection}', {key} FROM ({keys}) AS changed;
                RETURN NULL;
            END $$""",
            f"""CREATE TRIGGER {name} AFTER {event} ON {table} REFERENCING {tables}
                FOR EACH STATEMENT EXECUTE FUNCTION {name}()""",
        ],
        f"DROP FUNCTION {name} CASCADE",
    )


class Migration(migrations.Migration):
    dependencies = [("mirror", "0001_initial"), ("feeds", "0002_tables"), ("delivery", "0001_initial")]

    operations = [
        *(marking("feeds_importlog", "id", "importlogs", event) for event in CHANGED_ROWS),
        *(
            marking("delivery_delivery", "filename", "crawler_scheduler_tracking", event)
            for event in CHANGED_ROWS
        ),
    ]
