"""The Redis master dies, and Sentinel promotes its replica."""

import time

from tests.faults.scenarios import actors
from tests.faults.scenarios.redis_groups import RedisGroup, once_up
from tests.faults.scenarios.rig import Report, Rig
from tests.harness import using_redis


def sentinel_failover(rig: Rig) -> Report:
    with RedisGroup(rig.jobmill.folder) as group:
        sentinel = group.sentinel()
        rig.jobmill.env |= sentinel
        with using_redis(sentinel):
            rig.workers(rig.scaled(quick=1, full=2))
            rig.send(rig.scaled(quick=150, full=5_000), actors.work, 0.02)
            rig.until(lambda: len(rig.ledger("ended")) > rig.scaled(quick=20, full=1_000))
            master, replica, *_ = group.processes
            group.processes[master].kill()
            group.processes[master].wait()
            killed_at = time.time()
            rig.send(rig.scaled(quick=50, full=1_000), actors.work)
            once_up(lambda: group.clients[replica].info("replication")["role"] == "master")
            promoted_at = time.time()
            rig.send(1, actors.work)
            resumed = rig.until(lambda: [entry.at for entry in rig.ledger("began") if entry.at > promoted_at])
            return rig.report(min(resumed) - killed_at, "work resumes on the replica")
