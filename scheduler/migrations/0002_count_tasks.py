"""Triggers that append each statement's net effect to the task counts, whoever wrote the statement."""

from django.db import migrations

ADDED = "SELECT queue, state, 1 AS tasks FROM added"
REMOVED = "SELECT queue, state, -1 AS tasks FROM removed"


def counting(event: str, tables: str, changes: str) -> migrations.RunSQL:
    name = f"scheduler_count_{event}"
    return migrations.RunSQL(
        [
            f"""CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                INSERT INTO scheduler_taskcount (queue, state, tasks)
                SELECT queue, state, sum(tasks) FROM ({changes}) AS changes
                GROUP BY queue, state HAVING sum(tasks) <> 0;
                RETURN NULL;
            END $$""",
            f"""CREATE TRIGGER {name} AFTER {event} ON scheduler_task REFERENCING {tables}
                FOR EACH STATEMENT EXECUTE FUNCTION {name}()""",
        ],
        f"DROP FUNCTION {name} CASCADE",
    )


class Migration(migrations.Migration):
    dependencies = [("scheduler", "0001_initial")]

    operations = [
        counting("insert", "NEW TABLE AS added", ADDED),
        counting("update", "NEW TABLE AS added OLD TABLE AS removed", f"{ADDED} UNION ALL {REMOVED}"),
        counting("delete", "OLD TABLE AS removed", REMOVED),
    ]
