"""A real kube-apiserver and etcd on loopback. There is no node and no controller, so no pod ever runs."""

import json
import secrets
import shutil
import subprocess
from contextlib import ExitStack, contextmanager

from tests.harness import ROOT, eventually, free_port

NAMESPACE = "jobmill"


def rendered(folder, *components):
    """The manifests as kustomize gives them, with these lines of kustomization.yaml uncommented."""
    copy = shutil.copytree(ROOT / "deploy/kubernetes", folder / "-".join(["manifests", *components]))
    text = (copy / "kustomization.yaml").read_text()
    for component in components:
        assert f"# - {component}" in text
        text = text.replace(f"# - {component}", f"- {component}")
    (copy / "kustomization.yaml").write_text(text)
    return subprocess.run(["kustomize", "build", copy], stdout=subprocess.PIPE, text=True, check=True).stdout


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()
        self.authority = folder / "certificates/apiserver.crt"
        self.admin_token = secrets.token_hex()
        self.admin = self.kubeconfig(self.admin_token)

    def kubeconfig(self, token, port=None):
        port = port or self.port
        server = {"server": f"https://127.0.0.1:{port}", "certificate-authority": str(self.authority)}
        context = {"cluster": "test", "user": "test", "namespace": NAMESPACE}
        config = {
            "clusters": [{"name": "test", "cluster": server}],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": context}],
            "current-context": "test",
        }
        path = self.folder / f"kubeconfig-{secrets.token_hex(4)}"
        path.write_text(json.dumps(config))
        return path

    def kubectl(self, *arguments, check=True, **options):
        command = ["kubectl", f"--kubeconfig={self.admin}", f"--cache-dir={self.folder}/cache", *arguments]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
        assert not (check and done.returncode), done.stderr
        return done

    def apply(self, manifests, *options, check=True):
        """Any warning fails it, such as one of Pod Security or of a deprecated field."""
        strictly = ("--validate=strict", "--warnings-as-errors")
        return self.kubectl("apply", *strictly, *options, "--filename=-", input=manifests, check=check)

    def token(self, account):
        return self.kubectl("create", "token", account).stdout.strip()


@contextmanager
def running_cluster(folder):
    cluster = Cluster(folder)
    etcd, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
    key = folder / "accounts.key"
    subprocess.run(["openssl", "genrsa", "-out", key, "2048"], capture_output=True, check=True)
    (folder / "tokens.csv").write_text(f"{cluster.admin_token},admin,admin,system:masters\n")
    options = {
        "etcd": {
            "data-dir": folder / "etcd-data",
            "listen-client-urls": etcd,
            "advertise-client-urls": etcd,
            "listen-peer-urls": peer,
            "initial-advertise-peer-urls": peer,
            "initial-cluster": f"default={peer}",
        },
        "kube-apiserver": {
            "etcd-servers": etcd,
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "endpoint-reconciler-type": "none",  # It would refuse to publish a loopback address.
            "secure-port": cluster.port,
            "cert-dir": cluster.authority.parent,
            "authorization-mode": "RBAC",
            "token-auth-file": folder / "tokens.csv",
            "service-account-issuer": f"https://127.0.0.1:{cluster.port}",
            "service-account-key-file": key,
            "service-account-signing-key-file": key,
            "service-cluster-ip-range": "192.0.2.0/24",
        },
    }
    with ExitStack() as stack:
        processes = []
        for program, flags in options.items():
            log = stack.enter_context((folder / f"{program}.log").open("wb"))
            command = [program, *(f"--{name}={value}" for name, value in flags.items())]
            processes.append(stack.enter_context(subprocess.Popen(command, stdout=log, stderr=log)))
            stack.callback(processes[-1].kill)

        def is_ready():
            assert [process.poll() for process in processes] == [None, None], f"See the logs in {folder}."
            return (
                cluster.authority.exists()
                and not cluster.kubectl("get", "--raw=/readyz", check=False).returncode
            )

        eventually(is_ready, seconds=180)
        cluster.apply((ROOT / "deploy/kubernetes/namespace.yaml").read_text())
        cluster.kubectl("create", "serviceaccount", "default")  # A controller would have made it.
        yield cluster
