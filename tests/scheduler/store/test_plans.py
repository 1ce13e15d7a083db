"""The hot statements read only the rows that they need, on a filled table, whatever its statistics say."""

from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone

from scheduler import control, running
from scheduler.store import counts, outcomes, queries
from scheduler.worker import sweep
from scheduler.worker.limited_claims import claim_within_limits
from tests.actors import add

FILL = """
    INSERT INTO scheduler_task (id, actor, queue, encoded_message, state, run_at, finished_at)
    SELECT gen_random_uuid(), 'echo', 'default', %s, state, now() + (n - 10000) * step, now()
    FROM generate_series(1, 5000) AS n, (VALUES
        ('SUCCEEDED', interval '1 s'), ('ENQUEUED', interval '1 s'), ('SCHEDULED', interval '-1 s')
    ) AS kinds(state, step)"""
# What this transaction has read from the table, by scans of it and of its indexes.
ROWS_READ = """
    SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class
    WHERE oid = 'scheduler_task'::regclass
        OR oid IN (SELECT indexrelid FROM pg_index WHERE indrelid = 'scheduler_task'::regclass)"""


def execute(sql, *parameters):
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters or None)
        return cursor.fetchone()[0] if cursor.description else None


def work(start=None):
    runs = [
        running.Run(claim) for claim in queries.claim_next("default", "w", 10, free_threads=2, start=start)
    ]
    queries.renew([run.as_row() for run in runs])
    for run in runs:
        queries.is_cancel_requested(run.claim.id, run.claim.token)
        run.settle(outcomes.after_success(None))
    running.record(runs)
    assert len(runs) == 10


def claim_past_a_limited_actor():
    control.set_limit(actor="echo", concurrency=1)
    assert queries.claim_next("default", "w", 10, free_threads=10) is None
    assert len(claim_within_limits("default", "w", 10).claims) == 3


STEPS = {
    "send": lambda: [add.send_with_options(no_overlap_key="k") for _ in range(2)] + [add.send()],
    "claim, renew and end": work,
    "claim onwards": lambda: work(start=(0, timezone.now() - timedelta(seconds=7_000))),
    "sweep": lambda: (sweep.rescue(disconnected_seconds=6), sweep.promote(), sweep.replenish(), sweep.tidy()),
    "next due": queries.seconds_until_next_due,
    "counts": lambda: (counts.queue_stats(), counts.last_tick_at()),
    "limited claim": claim_past_a_limited_actor,
}


@pytest.mark.parametrize("statistics", ["fresh", "from when all tasks had ended", "from when it was empty"])
def test_no_hot_statement_reads_the_backlog(db, redis, statistics):
    message = add.message().encode().decode()
    if statistics == "from when it was empty":
        execute("TRUNCATE scheduler_task CASCADE")
        execute("ANALYZE scheduler_task")
        for start in [None, (0, timezone.now())] * 3:  # These plans are kept.
            queries.claim_next("default", "w", 10, free_threads=2, start=start)
    elif statistics != "fresh":
        execute(f"{FILL} WHERE state = 'SUCCEEDED'", message)
        execute("ANALYZE scheduler_task")
    execute(FILL, message)
    if statistics == "fresh":
        execute("ANALYZE scheduler_task")

    read = {}
    for name, step in STEPS.items():
        before = execute(ROWS_READ)
        step()
        read[name] = execute(ROWS_READ) - before
    assert read["claim, renew and end"] >= 10
    assert {name: rows for name, rows in read.items() if rows > 300} == {}


def test_a_kept_plan_outlasts_a_rollback_and_is_made_again_on_a_new_connection(transactional_db, redis):
    kept = "SELECT count(*) FROM pg_prepared_statements"
    for _ in range(2):
        connection.close()
        add.send()
        assert execute(kept) == 0
        with transaction.atomic():
            add.send()
            transaction.set_rollback(True)
        add.send()
        assert execute(kept) == 1
    assert counts.task_counts()["ENQUEUED"] == 4
