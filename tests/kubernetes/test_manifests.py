"""The manifests, as a real API server judges them."""

import pytest
import yaml

from tests.kubernetes.cluster import rendered

pytestmark = pytest.mark.infrastructure


def built_in(manifests):
    """The API server knows KEDA's kinds only once KEDA is installed."""
    return [one for one in yaml.safe_load_all(manifests) if not one["apiVersion"].startswith("keda.sh/")]


def pods_of(resources):
    for resource in resources:
        spec = resource.get("spec", {})
        if template := spec.get("jobTemplate", {}).get("spec", spec).get("template"):
            metadata = template["metadata"] | {"name": resource["metadata"]["name"]}
            yield template | {"apiVersion": "v1", "kind": "Pod", "metadata": metadata}


@pytest.mark.parametrize(
    ("components", "ticker"),
    [((), "scheduler"), (("cron-tick", "lease-election"), "tick")],
    ids=["plain", "with components"],
)
def test_every_manifest_is_valid_and_every_pod_is_restricted(cluster, tmp_path, components, ticker):
    resources = built_in(rendered(tmp_path, *components))
    applied = cluster.apply(yaml.dump_all(resources)).stdout
    # The level is enforced on pods only, and there is no controller to make them.
    admitted = cluster.apply(yaml.dump_all(pods_of(resources)), "--dry-run=server", "--output=name").stdout

    assert len(applied.splitlines()) == len(resources)
    assert set(admitted.split()) == {
        f"pod/{n}" for n in ("migrate", "web", "worker", "urgent-worker", ticker)
    }


@pytest.mark.parametrize(
    ("change", "refusal"),
    [
        ({"imagePolicy": "Always"}, "unknown field"),
        ({"securityContext": {}}, 'violates PodSecurity "restricted'),
    ],
)
def test_the_server_would_refuse_a_misspelt_or_unconfined_pod(cluster, tmp_path, change, refusal):
    pod = next(pods_of(built_in(rendered(tmp_path))))
    pod["spec"]["containers"][0] |= change
    assert refusal in cluster.apply(yaml.dump(pod), "--dry-run=server", check=False).stderr
