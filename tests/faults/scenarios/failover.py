"""The Redis master dies, and its replica is promoted."""

import time

from scheduler.broker import waking
from tests.faults.scenarios import actors
from tests.faults.scenarios.redis_groups import RedisGroup, once_up
from tests.faults.scenarios.rig import Report, Rig
from tests.harness import using_redis


def sentinel_failover(rig: Rig) -> Report:
    with RedisGroup(rig.jobmill.folder) as group:
        return _fail_over(rig, group, group.sentinel())


def sentinel_failover_over_tls(rig: Rig) -> Report:
    with RedisGroup(rig.jobmill.folder, tls=True) as group:
        return _fail_over(rig, group, group.sentinel())


def cluster_failover(rig: Rig) -> Report:
    """The node that dies is the one that REDIS_URL names."""
    with RedisGroup(rig.jobmill.folder) as group:
        return _fail_over(rig, group, group.cluster(with_replica=True))


def _fail_over(rig: Rig, group: RedisGroup, settings: dict[str, str]) -> Report:
    """Workers poll while Redis is away, so it takes more than finished tasks to show that they followed."""
    rig.jobmill.env |= settings
    replica = group.clients[group.replica]
    with using_redis(settings):
        workers = rig.workers(rig.scaled(quick=1, full=2))
        rig.send(rig.scaled(quick=150, full=5_000), actors.work, 0.02)
        rig.until(lambda: len(rig.ledger("ended")) > rig.scaled(quick=20, full=1_000))
        group.processes[group.master].kill()
        group.processes[group.master].wait()
        killed_at = time.time()
        rig.send(rig.scaled(quick=50, full=1_000), actors.work)
        once_up(lambda: replica.info("replication")["role"] == "master")
        once_up(lambda: replica.info("clients")["blocked_clients"])
        seconds = time.time() - killed_at

        rig.until(lambda: all(_has_its_broker(worker.output()) for worker in workers))
        rig.until(waking.is_up)
        return rig.report(seconds, "a worker waits on the new master")


def _has_its_broker(log: str) -> bool:
    return log.rfind("Redis is back") >= log.rfind("Redis is away")
