"""What the broker asks about tasks. django-dramatiq builds it before Django has loaded any model."""

from scheduler.store.sql import fetch, fetch_value


def answer_of(task: str) -> tuple[str, str | None, str] | None:
    """The state, result and error of a task that has a stored result, or that has ended without one."""
    sql = """
        SELECT state, encoded_result, error FROM scheduler_task
        WHERE id = %(task)s AND (result_expires_at > statement_timestamp() OR state IN ('FAILED', 'CANCELLED'))"""
    return next(iter(fetch(sql, task=task)), None)


def has_unfinished(queue: str) -> bool:
    sql = """
        SELECT sum(tasks) > 0 FROM scheduler_taskcount
        WHERE queue = %(queue)s AND state IN ('SCHEDULED', 'ENQUEUED', 'PROCESSING')"""
    return bool(fetch_value(sql, queue=queue))


def first_dead_letter(queue: str) -> tuple[str, str] | None:
    """Its id, and its actor with its error."""
    sql = """
        SELECT id::text, actor || ': ' || error FROM scheduler_task WHERE state = 'FAILED' AND queue = %(queue)s
        ORDER BY run_at LIMIT 1"""
    return next(iter(fetch(sql, queue=queue)), None)
