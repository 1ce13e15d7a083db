"""Real Sentinel and Cluster setups on loopback, which last as long as a `with` block."""

import subprocess
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import redis
from django.conf import settings
from redis.crc import key_slot

from config.local.programs import installed_programs
from scheduler.broker.redis_client import KEY_PREFIX
from tests.harness import eventually, free_port

PASSWORD = "data-password"
SENTINEL_PASSWORD = "sentinel-password"
SLOTS = 16_384
DATA = ('save ""', f"masterauth {PASSWORD}", "repl-diskless-sync-delay 0")


class RedisGroup(ExitStack):
    def __init__(self, folder: Path, *, tls: bool = False) -> None:
        """With `tls`, the servers speak nothing else, and ask each client for a certificate."""
        super().__init__()
        self.folder = folder
        self.certificate = _make_certificate(folder) if tls else None
        self.master = self.replica = 0  # The ports of the pair that holds Jobmill's keys.
        self.processes: dict[int, subprocess.Popen[bytes]] = {}
        self.clients: dict[int, Any] = {}

    def start(self, *lines: str, program: str = "redis-server", password: str = PASSWORD) -> int:
        """Start a server with these lines of configuration, and return its port."""
        port: int = free_port()
        config = self.folder / f"redis-{port}.conf"
        common = ("bind 127.0.0.1", f"requirepass {password}", f"logfile redis-{port}.log")
        config.write_text("\n".join((*common, *self._listening(port), *lines)))
        command = [installed_programs(settings.JOBMILL_CACHE) / program, config]
        self.processes[port] = self.enter_context(subprocess.Popen(command, cwd=self.folder))
        self.callback(self.processes[port].kill)
        self.clients[port] = self.enter_context(redis.from_url(self._url(f"127.0.0.1:{port}", password)))
        once_up(self.clients[port].ping)
        return port

    def sentinel(self) -> dict[str, str]:
        """A master, a replica and three Sentinels. Returns the settings."""
        self.master = self.start(*DATA)
        self.replica = self.start(*DATA, f"replicaof 127.0.0.1 {self.master}")
        self._await_replication()
        watch = (
            f"sentinel monitor tasks 127.0.0.1 {self.master} 2",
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
            "REDIS_URL": self._url("/3"),
            "REDIS_SENTINELS": ",".join(f"127.0.0.1:{port}" for port in ports),
            "REDIS_SENTINEL_MASTER": "tasks",
            "REDIS_SENTINEL_PASSWORD": SENTINEL_PASSWORD,
        }

    def cluster(self, *, with_replica: bool = False) -> dict[str, str]:
        """Three masters. Returns the settings, which name the one that holds Jobmill's keys."""
        for index in range(3):
            port = self._start_node()
            slots = range(SLOTS * index // 3, SLOTS * (index + 1) // 3)
            self.clients[port].execute_command("CLUSTER ADDSLOTSRANGE", slots[0], slots[-1])
            if key_slot(KEY_PREFIX.encode()) in slots:
                self.master = port
        if with_replica:
            self.replica = self._start_node()
        nodes = self.clients.values()
        once_up(lambda: all(node.cluster("INFO")["cluster_state"] == "ok" for node in nodes))
        if with_replica:
            self.clients[self.replica].cluster("REPLICATE", self.clients[self.master].cluster("MYID"))
            self._await_replication()
            # A master votes only for a node that it knows as a replica.
            address = f"127.0.0.1:{self.replica}"
            once_up(
                lambda: all("slave" in n.cluster("NODES").get(address, {}).get("flags", "") for n in nodes)
            )
        return {"REDIS_URL": self._url(f"127.0.0.1:{self.master}"), "REDIS_CLUSTER": "true"}

    def _start_node(self) -> int:
        bus = free_port()
        node = ("cluster-enabled yes", f"cluster-port {bus}", f"cluster-config-file nodes-{bus}.conf")
        # Without the last line, a replica that has been sent no data yet would not stand for election.
        port = self.start(*DATA, *node, "cluster-node-timeout 2000", "repl-ping-replica-period 1")
        for known in self.clients.values():
            known.execute_command("CLUSTER MEET", "127.0.0.1", port, bus)
        return port

    def _await_replication(self) -> None:
        def is_replicating() -> bool:
            state = self.clients[self.replica].info("replication")
            return state.get("master_link_status") == "up"

        once_up(is_replicating)

    def _listening(self, port: int) -> list[str]:
        if not self.certificate:
            return [f"port {port}"]
        files = (f"tls-{kind}-file {self.certificate}" for kind in ("cert", "key", "ca-cert"))
        return ["port 0", f"tls-port {port}", "tls-replication yes", *files]

    def _url(self, address: str, password: str = PASSWORD) -> str:
        if not self.certificate:
            return f"redis://:{password}@{address}"
        files = urlencode({"ssl_ca_certs": self.certificate, "ssl_certfile": self.certificate})
        return f"rediss://:{password}@{address}?{files}"


def _make_certificate(folder: Path) -> Path:
    """One file with a key and a certificate, which serves as the authority, the servers' and the clients'."""
    path = folder / "redis.pem"
    key = ("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", path)
    subject = ("-subj", "/CN=redis", "-addext", "subjectAltName=IP:127.0.0.1")
    openssl = installed_programs(settings.JOBMILL_CACHE) / "openssl"
    subprocess.run([openssl, "req", "-x509", *key, *subject, "-out", path], check=True, capture_output=True)
    return path


def once_up(condition: Callable[[], object]) -> None:
    """Wait for the condition. A server that is starting or being promoted drops connections."""

    def holds() -> object:
        with suppress(redis.ConnectionError):
            return condition()
        return False

    eventually(holds)
