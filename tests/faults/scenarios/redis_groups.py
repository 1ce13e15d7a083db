"""Real Sentinel and Cluster setups on loopback, which last as long as a `with` block."""

import subprocess
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import redis
from django.conf import settings

from config.local.programs import installed_programs
from tests.harness import eventually, free_port

PASSWORD = "data-password"
SENTINEL_PASSWORD = "sentinel-password"
SLOTS = 16_384


class RedisGroup(ExitStack):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder
        self.processes: dict[int, subprocess.Popen[bytes]] = {}
        self.clients: dict[int, Any] = {}

    def start(self, *lines: str, program: str = "redis-server", password: str = PASSWORD) -> int:
        """Start a server with these lines of configuration, and return its port."""
        port: int = free_port()
        config = self.folder / f"redis-{port}.conf"
        common = ("bind 127.0.0.1", f"port {port}", f"requirepass {password}", f"logfile redis-{port}.log")
        config.write_text("\n".join((*common, *lines)))
        command = [installed_programs(settings.JOBMILL_CACHE) / program, config]
        self.processes[port] = self.enter_context(subprocess.Popen(command, cwd=self.folder))
        self.callback(self.processes[port].kill)
        self.clients[port] = self.enter_context(redis.from_url(f"redis://:{password}@127.0.0.1:{port}"))
        once_up(self.clients[port].ping)
        return port

    def sentinel(self) -> dict[str, str]:
        """A master, which is the first of `processes`, a replica and three Sentinels. Returns the settings."""
        data = ('save ""', f"masterauth {PASSWORD}", "repl-diskless-sync-delay 0")
        master = self.start(*data)
        replica = self.start(*data, f"replicaof 127.0.0.1 {master}")
        once_up(lambda: self.clients[replica].info("replication")["master_link_status"] == "up")
        watch = (
            f"sentinel monitor tasks 127.0.0.1 {master} 2",
            f"sentinel auth-pass tasks {PASSWORD}",
            "sentinel down-after-milliseconds tasks 1000",
            "sentinel failover-timeout tasks 3000",
        )
        ports = [self.start(*watch, program="redis-sentinel", password=SENTINEL_PASSWORD) for _ in range(3)]
        states = [self.clients[port].sentinel_master for port in ports]
        once_up(
            lambda: all(s("tasks")["num-other-sentinels"] == 2 and s("tasks")["num-slaves"] for s in states)
        )
        return {
            "REDIS_URL": f"redis://:{PASSWORD}@/3",
            "REDIS_SENTINELS": ",".join(f"127.0.0.1:{port}" for port in ports),
            "REDIS_SENTINEL_MASTER": "tasks",
            "REDIS_SENTINEL_PASSWORD": SENTINEL_PASSWORD,
        }

    def cluster(self) -> dict[str, str]:
        """Three masters. Returns the settings."""
        for index in range(3):
            bus = free_port()
            port = self.start(
                'save ""',
                "cluster-enabled yes",
                f"cluster-port {bus}",
                f"cluster-config-file nodes-{bus}.conf",
            )
            first, after_last = SLOTS * index // 3, SLOTS * (index + 1) // 3
            self.clients[port].execute_command("CLUSTER ADDSLOTSRANGE", first, after_last - 1)
            for node in self.clients.values():
                node.execute_command("CLUSTER MEET", "127.0.0.1", port, bus)
        once_up(lambda: all(node.cluster("INFO")["cluster_state"] == "ok" for node in self.clients.values()))
        return {"REDIS_URL": f"redis://:{PASSWORD}@127.0.0.1:{port}", "REDIS_CLUSTER": "true"}


def once_up(condition: Callable[[], object]) -> None:
    """Wait for the condition. A server that is starting or being promoted drops connections."""

    def holds() -> object:
        with suppress(redis.ConnectionError):
            return condition()
        return False

    eventually(holds)
