"""The queue's SQL. Every change of state is one conditional statement, timed by the database's clock.

Claims and endings are written in batches. That spreads the cost of planning and of the commit.
Nothing here needs a session of its own, so PgBouncer needs no special mode.
"""

from scheduler.store.queries.claiming import (
    Claim,
    claim,
    claim_next,
    hold,
    is_cancel_requested,
    mark_alone,
    mark_started,
    renew,
)
from scheduler.store.queries.ending import Changed, end_runs, flush, stop
from scheduler.store.queries.groups import close_group, count_down_group, open_group
from scheduler.store.queries.inspecting import answer_of, first_dead_letter, has_unfinished
from scheduler.store.queries.sending import ReadyTask, holder, insert, run_again, state_of
from scheduler.store.queries.sweeping import (
    Expired,
    forget_silent_workers,
    heartbeat,
    lock_expired,
    lock_runs_of,
    promote,
    prune,
    ready_counts,
    seconds_until_next_due,
    unregister,
)
from scheduler.store.queries.totals import fold_old_timings, merge_totals

__all__ = [
    "Changed",
    "Claim",
    "Expired",
    "ReadyTask",
    "answer_of",
    "claim",
    "claim_next",
    "close_group",
    "count_down_group",
    "end_runs",
    "first_dead_letter",
    "flush",
    "fold_old_timings",
    "forget_silent_workers",
    "has_unfinished",
    "heartbeat",
    "hold",
    "holder",
    "insert",
    "is_cancel_requested",
    "lock_expired",
    "lock_runs_of",
    "mark_alone",
    "mark_started",
    "merge_totals",
    "open_group",
    "promote",
    "prune",
    "ready_counts",
    "renew",
    "run_again",
    "seconds_until_next_due",
    "state_of",
    "stop",
    "unregister",
]
