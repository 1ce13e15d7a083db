"""Every fault, in the order of the report."""

from collections.abc import Callable

from tests.faults.scenarios import (
    backlog,
    crowding,
    failover,
    mix,
    outages,
    promotion,
    pushes,
    scheduling,
    strays,
    workers,
    workflows,
)
from tests.faults.scenarios.rig import Report, Rig

Fault = Callable[[Rig], Report]

FAULTS: list[Fault] = [
    workers.worker_killed,
    workers.child_killed,
    workflows.worker_killed_among_short_tasks,
    workers.leader_killed,
    workers.task_kills_its_worker,
    workers.worker_paused,
    workers.worker_frozen,
    workers.worker_frozen_in_a_transaction,
    workers.task_stuck,
    workers.worker_terminated,
    outages.redis_flushed,
    outages.redis_restarted,
    outages.redis_down,
    failover.sentinel_failover,
    failover.sentinel_failover_over_tls,
    failover.cluster_failover,
    outages.postgresql_restarted,
    outages.postgresql_stalled,
    promotion.standby_promoted,
    promotion.lagging_standby_promoted,
    strays.message_with_no_row,
    scheduling.schedulers_compete,
    crowding.bulk_fills_every_thread,
    crowding.lock_holder_killed,
    backlog.huge_backlog,
    workflows.workflows_under_faults,
    pushes.push_through_faults,
    mix.mix_of_faults,
]
# These start groups of servers or wait out many retries, so `make test` leaves them to `make test-infrastructure`.
SLOW: set[Fault] = {
    failover.sentinel_failover,
    failover.sentinel_failover_over_tls,
    failover.cluster_failover,
    promotion.standby_promoted,
    promotion.lagging_standby_promoted,
    pushes.push_through_faults,
}
# The most seconds that docs/guarantees.md allows, with the default settings.
PROMISED_SECONDS: dict[Fault, float] = {
    workers.worker_killed: 10,
    workers.child_killed: 2,
    workers.leader_killed: 10,
    outages.redis_flushed: 30,
    outages.redis_restarted: 30,
    outages.redis_down: 30,
}
