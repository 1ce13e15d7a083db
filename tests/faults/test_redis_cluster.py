import pytest
from redis import RedisError

from scheduler import control
from scheduler.broker.redis_client import client
from scheduler.store import counts
from scheduler.store.states import State
from tests.actors import echo
from tests.faults.scenarios.redis_groups import RedisGroup
from tests.harness import eventually, using_redis


def test_tasks_work_on_a_cluster_and_sends_outlast_it(jobmill, tmp_path, redis):
    with RedisGroup(tmp_path) as group, using_redis(cluster := group.cluster()):
        worker = jobmill.worker(**cluster)
        control.send_many(echo.message() for _ in range(50))
        echo.send_with_options(delay=100)
        eventually(lambda: counts.task_counts()[State.SUCCEEDED] == 51)
        assert "is away" not in worker.output()
        assert redis.keys() == []

        worker.kill_all()
        for node in group.processes.values():
            node.kill()
            node.wait()
        echo.send()
        client.cache_clear()
        with pytest.raises(RedisError):
            client().ping()
        assert counts.task_counts()[State.ENQUEUED] == 1
