"""The brokers that Jobmill does not run itself, each on loopback. The benchmark uses them too."""

import ctypes
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from importlib.util import find_spec

from tests.harness import eventually, free_port

PASSWORD = "s3cret/word"
IN_URL = "s3cret%2Fword"
# With these, the AWS client has no reason to look for credentials or settings anywhere else.
AWS_ENVIRONMENT = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
}
NEEDS = {
    "amqp": (["pika", "trustme"], ["rabbitmq-server", "epmd"]),
    "sqs": (["boto3", "moto", "flask", "flask_cors"], []),
    "kafka": (["confluent_kafka"], []),
}


def missing_for(kind):
    modules, programs = NEEDS.get(kind, ([], []))
    return [name for name in modules if not find_spec(name)] + [p for p in programs if not shutil.which(p)]


class Program:
    def __init__(self, command, port, log, env):
        self.command, self.port, self.log, self.env = command, port, log, env
        self.process = None

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *error):
        self.stop()

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command,
                env=os.environ | self.env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        eventually(self._is_listening, seconds=240)

    def stop(self):
        """kill -9, with the processes that it started."""
        if self.process and self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def _is_listening(self):
        assert self.process.poll() is None, self.log.read_text()[-3000:]
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


def amqp_url(port, scheme="amqp", host="127.0.0.1"):
    return f"{scheme}://jobmill:{IN_URL}@{host}:{port}/jobs"


@contextmanager
def rabbitmq(folder):
    """A real RabbitMQ. On `tls_port` it wants a certificate, and `folder` holds ca.pem and client.pem."""
    import trustme

    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    for name, subject in (("server", "127.0.0.1"), ("client", "client.invalid")):
        authority.issue_cert(subject).private_key_and_cert_chain_pem.write_to_path(folder / f"{name}.pem")
    port, tls_port, names_port = free_port(), free_port(), free_port()
    (folder / "plugins").write_text("[].")
    (folder / "rabbitmq.conf").write_text(f"""
listeners.tcp.1 = 127.0.0.1:{port}
listeners.ssl.1 = 127.0.0.1:{tls_port}
ssl_options.cacertfile = {folder}/ca.pem
ssl_options.certfile = {folder}/server.pem
ssl_options.keyfile = {folder}/server.pem
ssl_options.verify = verify_peer
ssl_options.fail_if_no_peer_cert = true
distribution.listener.interface = 127.0.0.1
default_user = jobmill
default_pass = {PASSWORD}
default_vhost = jobs
default_queue_type = quorum
""")
    env = {
        "HOME": str(folder),
        "ERL_EPMD_ADDRESS": "127.0.0.1",
        "ERL_EPMD_PORT": str(names_port),
        "RABBITMQ_NODENAME": "jobmill@localhost",
        "RABBITMQ_DIST_PORT": str(free_port()),
        "RABBITMQ_CONFIG_FILE": str(folder / "rabbitmq.conf"),
        "RABBITMQ_ENABLED_PLUGINS_FILE": str(folder / "plugins"),
        "RABBITMQ_MNESIA_BASE": str(folder / "data"),
        "RABBITMQ_LOG_BASE": str(folder),
        "RABBITMQ_LOGS": "-",
        # Erlang's threads would otherwise spin while they are idle.
        "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": "+sbwt none +sbwtdcpu none +sbwtdio none",
    }
    # Erlang would start its name server as a daemon, which outlives the test.
    names = Program(["epmd", "-port", str(names_port)], names_port, folder / "epmd.log", env)
    with names, Program(["rabbitmq-server"], port, folder / "rabbitmq.log", env) as server:
        server.folder, server.tls_port = folder, tls_port
        eventually(lambda: "Server startup complete" in server.log.read_text(), seconds=120)
        yield server


def sqs_url(port):
    return f"sqs://testing:{IN_URL}@?region=eu-west-1&endpoint=http://127.0.0.1:{port}"


def moto(folder):
    """A stand-in for Amazon SQS."""
    port = free_port()
    command = [sys.executable, "-m", "moto.server", "--host", "127.0.0.1", "--port", str(port)]
    return Program(command, port, folder / "moto.log", AWS_ENVIRONMENT)


class MockKafka:
    """A stand-in for Kafka: the mock cluster inside librdkafka, which speaks the protocol on loopback."""

    BROKERS = (1, 2, 3)

    def __enter__(self):
        from confluent_kafka import cimpl

        self._library = ctypes.CDLL(cimpl.__file__)
        settings = self._call("conf_new")
        self._call("conf_set", settings, b"log_level", b"0", None, 0)
        self._handle = self._call("new", 0, settings, None, 0)
        self._cluster = self._call("mock_cluster_new", self._handle, len(self.BROKERS))
        self._call("mock_topic_create", self._cluster, b"jobmill-wake-ups", 4, len(self.BROKERS))
        self.hosts = ctypes.string_at(self._call("mock_cluster_bootstraps", self._cluster)).decode()
        # Unlike Kafka, the mock sits out the whole wait of a fetch even if a record arrives.
        self.url = f"kafka://{self.hosts}?fetch.wait.max.ms=20"
        return self

    def __exit__(self, *error):
        self._call("mock_cluster_destroy", self._cluster)
        self._call("destroy", self._handle)

    def set_state(self, state, brokers=BROKERS):
        for broker in brokers:
            self._call("mock_broker_set_rtt", self._cluster, broker, 30_000 if state == "frozen" else 0)
            self._call(f"mock_broker_set_{'down' if state == 'cut' else 'up'}", self._cluster, broker)

    def set_leader(self, broker):
        self._call("mock_partition_set_leader", self._cluster, b"jobmill-wake-ups", 0, broker)

    def _call(self, name, *arguments):
        function = getattr(self._library, f"rd_kafka_{name}")
        function.restype = ctypes.c_void_p
        return ctypes.c_void_p(function(*arguments))
