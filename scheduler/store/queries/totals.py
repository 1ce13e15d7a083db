"""Running totals. Writers append rows, so that none waits for another, and the sweep adds the rows up."""

from datetime import datetime

from scheduler.store.sql import fetch

# The upper bounds of the histograms' buckets, in seconds. One more bucket has no bound.
BUCKETS = (
    0.001,
    0.0025,
    0.005,
    0.01,
    0.025,
    0.05,
    0.1,
    0.25,
    0.5,
    1,
    2.5,
    5,
    10,
    30,
    60,
    150,
    300,
    900,
    3600,
)
_BOUNDS = ",".join(map(str, BUCKETS))
_THIS_HOUR = "date_trunc('hour', statement_timestamp(), 'UTC')"

# The part of `end_runs` that counts its runs. A run whose worker died has no known duration, and is not timed.
ADD_TO_TOTALS = f"""
    total AS (
        INSERT INTO scheduler_attempttotal (hour, actor, outcome, attempts, seconds)
        SELECT {_THIS_HOUR}, actor, outcome, count(*), sum(date_part('epoch', ended - began))
        FROM ended WHERE outcome <> 'deferred' GROUP BY actor, outcome
    ), timing AS (
        INSERT INTO scheduler_timingtotal (hour, actor, measure, bucket, attempts, seconds)
        SELECT {_THIS_HOUR}, actor, measure,
            ('{{{_BOUNDS},Infinity}}'::float8[])[width_bucket(value, '{{{_BOUNDS}}}'::float8[]) + 1],
            count(*), sum(value)
        FROM ended, LATERAL (VALUES ('duration', seconds), ('wait', greatest(date_part('epoch', began - due), 0)))
            AS measured(measure, value)
        WHERE outcome <> 'deferred' AND seconds IS NOT NULL GROUP BY 2, 3, 4)"""


def merge_totals() -> None:
    """Replace the rows that were appended to the counts and to recent totals by their sums."""
    sql = f"""
        WITH counts AS (DELETE FROM scheduler_taskcount RETURNING *), merged_counts AS (
            INSERT INTO scheduler_taskcount (queue, state, tasks)
            SELECT queue, state, sum(tasks) FROM counts GROUP BY queue, state HAVING sum(tasks) <> 0
        ), {_merging("attempttotal", "hour, actor, outcome")}, {_merging("timingtotal", "hour, actor, measure, bucket")}
        SELECT"""
    fetch(sql)


def fold_old_timings(before: datetime) -> None:
    """Keep only the sum of older hours, dated 1970. The metrics read every row at each scrape."""
    for table, key in (("attempttotal", "actor, outcome"), ("timingtotal", "actor, measure, bucket")):
        sql = f"""
            WITH old AS (DELETE FROM scheduler_{table} WHERE hour < %(before)s RETURNING *)
            INSERT INTO scheduler_{table} (hour, {key}, attempts, seconds)
            SELECT 'epoch', {key}, sum(attempts), sum(seconds) FROM old GROUP BY {key}"""
        fetch(sql, before=before)


def _merging(table: str, key: str) -> str:
    return f"""
        {table} AS (
            DELETE FROM scheduler_{table} WHERE id = ANY(ARRAY(
                SELECT unnest(array_agg(id)) FROM scheduler_{table}
                WHERE hour > statement_timestamp() - interval '2 hours' GROUP BY {key} HAVING count(*) > 1))
            RETURNING *
        ), merged_{table} AS (
            INSERT INTO scheduler_{table} ({key}, attempts, seconds)
            SELECT {key}, sum(attempts), sum(seconds) FROM {table} GROUP BY {key})"""
