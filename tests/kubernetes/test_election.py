"""Real workers elect their leader on a real API server, with no rights but those of the shipped Role."""

import json
import time
from contextlib import ExitStack
from dataclasses import replace
from datetime import datetime

import pytest
import yaml

from scheduler.models import Worker
from scheduler.store import counts
from scheduler.worker.election.candidate import LeaseError, Term
from tests.harness import ROOT, eventually
from tests.kubernetes.cluster import NAMESPACE, rendered
from tests.kubernetes.relay import Relay

pytestmark = pytest.mark.infrastructure
LEASE = "jobmill-leader"
PROMISED_SECONDS = 15


@pytest.fixture(scope="module")
def token(cluster, tmp_path_factory):
    resources = yaml.safe_load_all(rendered(tmp_path_factory.mktemp("access"), "lease-election"))
    cluster.apply(
        yaml.dump_all(r for r in resources if r["kind"] in ("ServiceAccount", "Role", "RoleBinding"))
    )
    return cluster.token("worker")


@pytest.fixture(autouse=True)
def no_lease_yet(cluster):
    cluster.kubectl("delete", "lease", LEASE, "--ignore-not-found")


@pytest.fixture
def lease(cluster, token, monkeypatch):
    """Makes a client that finds its server as it would in a pod."""
    api = pytest.importorskip("scheduler.worker.election.api")
    (cluster.folder / "token").write_text(token)
    monkeypatch.setattr(api.config.incluster_config, "SERVICE_TOKEN_FILENAME", str(cluster.folder / "token"))
    monkeypatch.setattr(api.config.incluster_config, "SERVICE_CERT_FILENAME", str(cluster.authority))
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
    monkeypatch.setenv("KUBERNETES_SERVICE_PORT", str(cluster.port))
    return lambda name=LEASE, namespace=NAMESPACE: api.ApiLease(namespace, name)


def spec(cluster):
    return json.loads(cluster.kubectl("get", "lease", LEASE, "--output=json").stdout)["spec"]


def test_one_of_three_leads_through_a_kill_a_cut_and_a_stop(cluster, token, jobmill, record_property):
    pytest.importorskip("kubernetes")
    jobmill.env |= {"LEADER_ELECTION": "kubernetes", "TASK_LEASE_SECONDS": "15"}

    def successor(name, event):
        began = time.monotonic()
        new = eventually(lambda: (now := counts.leader_name()) != name and now)
        record_property(f"seconds after a {event}", round(seconds := time.monotonic() - began, 1))
        assert seconds < PROMISED_SECONDS
        assert spec(cluster)["holderIdentity"] == new
        return new

    with ExitStack() as stack:
        by_pid = {}
        for relay in (stack.enter_context(Relay(cluster.port)) for _ in range(3)):
            process = jobmill.worker("--threads", "1", KUBECONFIG=str(cluster.kubeconfig(token, relay.port)))
            by_pid[process.pid] = process, relay
        eventually(lambda: Worker.objects.count() == 3, seconds=120)
        workers = {worker.name: by_pid[worker.pid] for worker in Worker.objects.all()}

        first = eventually(counts.leader_name)
        acquired = datetime.fromisoformat(spec(cluster)["acquireTime"])
        eventually(
            lambda: (
                time.sleep(1) or (datetime.fromisoformat(spec(cluster)["renewTime"]) - acquired).seconds > 9
            )
        )
        assert [name for name, (one, _) in workers.items() if "is the leader" in one.output()] == [first]
        assert spec(cluster)["holderIdentity"] == jobmill.json("status")[0]["leader"] == first

        workers[first][0].kill()
        second = successor(first, "kill")

        cut_off, relay = workers[second]
        relay.is_cut = True
        third = successor(second, "cut")
        assert "is no longer the leader" in cut_off.output()
        assert Worker.objects.live().filter(name=second).exists()
        relay.is_cut = False
        eventually(lambda: "The election works again" in cut_off.output())
        assert counts.leader_name() == third

        workers[third][0].terminate()
        assert successor(third, "stop") == second
        assert spec(cluster)["leaseTransitions"] == 4
    assert not any("Traceback" in process.output() for process in jobmill.started)


def test_of_two_writers_who_read_the_same_lease_one_wins(lease):
    for winner in ("creator", "updater"):
        term = lease().read()
        assert [lease().write(replace(term, holder=name)) for name in (winner, "late")] == [True, False]
        assert lease().read().holder == winner


@pytest.mark.parametrize("other", [{"name": "another"}, {"namespace": "default"}])
def test_the_role_allows_no_other_lease(lease, other):
    with pytest.raises(
        LeaseError, match=r'is forbidden: User "system:serviceaccount:jobmill:worker" cannot get'
    ):
        lease(**other).read()
    with pytest.raises(LeaseError, match="is forbidden"):
        lease(**other).write(Term(holder="me"))


@pytest.mark.parametrize("verb", ["get", "create", "update"])
def test_the_role_needs_each_of_its_verbs(cluster, lease, verb):
    shipped = (ROOT / "deploy/kubernetes/lease-election/access.yaml").read_text()
    role = next(one for one in yaml.safe_load_all(shipped) if one["kind"] == "Role")
    whole = yaml.dump(role)
    role["rules"][0]["verbs"].remove(verb)

    def refusal():
        try:
            for holder in ("creator", "updater"):
                lease().write(replace(lease().read(), holder=holder))
        except LeaseError as error:
            return str(error)
        cluster.kubectl("delete", "lease", LEASE)
        return None

    cluster.apply(yaml.dump(role))
    try:
        assert f"cannot {verb} resource" in eventually(refusal)
    finally:
        cluster.apply(whole)
        eventually(lambda: not refusal())


@pytest.mark.parametrize("kubeconfig", [None, "{"])
def test_a_worker_with_no_way_to_the_server_says_so_and_stops(jobmill, tmp_path, kubeconfig):
    pytest.importorskip("kubernetes")
    (tmp_path / "kubeconfig").write_text(kubeconfig or "")
    path = "" if kubeconfig is None else str(tmp_path / "kubeconfig")
    done = jobmill.run("rundramatiq", check=False, LEADER_ELECTION="kubernetes", KUBECONFIG=path)
    assert done.returncode == 1
    assert "needs a pod with a service account's token, or KUBECONFIG" in done.stderr
