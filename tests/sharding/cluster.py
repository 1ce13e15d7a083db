"""A real sharded MongoDB on loopback: a mongos and two shards, one of which is also the config server."""

import subprocess
from contextlib import ExitStack, contextmanager, suppress
from types import SimpleNamespace

from pymongo import MongoClient
from pymongo.errors import ConnectionFailure

from tests.harness import eventually, free_port

PRIMARY, OTHER = "config", "other"


@contextmanager
def sharded_cluster(programs, folder):
    """Gives the `uri` and a client of the `router`, and a direct client of each of the `shards`."""
    ports = {name: free_port() for name in (PRIMARY, OTHER, "router")}
    addresses = {name: f"127.0.0.1:{port}" for name, port in ports.items()}
    with ExitStack() as stack:

        def launch(name, program, *options):
            log = stack.enter_context((folder / f"{name}.log").open("wb"))
            command = [programs / program, "--bind_ip=127.0.0.1", f"--port={ports[name]}", "--nounixsocket"]
            command += ["--setParameter=diagnosticDataCollectionEnabled=false", *options]
            process = stack.enter_context(subprocess.Popen(command, stdout=log, stderr=log, env={}))
            stack.callback(process.kill)
            client = MongoClient(addresses[name], directConnection=True, serverMonitoringMode="poll")
            return stack.enter_context(client)

        shards = {}
        for name, role in {PRIMARY: "--configsvr", OTHER: "--shardsvr"}.items():
            (folder / name).mkdir()
            options = [role, f"--replSet={name}", f"--dbpath={folder / name}", "--wiredTigerCacheSizeGB=0.25"]
            # The first allows failpoints. Without the second, orphans stay for 15 minutes.
            options += ["--setParameter=enableTestCommands=1", "--setParameter=orphanCleanupDelaySecs=0"]
            shards[name] = launch(name, "mongod", *options)
        for name, client in shards.items():
            eventually(lambda client=client: _hello(client), seconds=120)
            members = [{"_id": 0, "host": addresses[name]}]
            client.admin.command(
                "replSetInitiate", {"_id": name, "configsvr": name == PRIMARY, "members": members}
            )
        eventually(
            lambda: all(_hello(client).get("isWritablePrimary") for client in shards.values()), seconds=120
        )

        router = launch("router", "mongos", f"--configdb={PRIMARY}/{addresses[PRIMARY]}")
        eventually(lambda: _hello(router), seconds=120)
        router.admin.command("transitionFromDedicatedConfigServer")
        router.admin.command("addShard", f"{OTHER}/{addresses[OTHER]}", name=OTHER)
        router.admin.command("balancerStop")  # The tests move the chunks themselves.
        yield SimpleNamespace(uri=f"mongodb://{addresses['router']}", router=router, shards=shards)


def _hello(client):
    with suppress(ConnectionFailure):
        return client.admin.command("hello")
    return {}
