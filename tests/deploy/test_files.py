"""The deployment files, as their own tools read them."""

import json
import re
import sys
import tomllib

import pytest
import yaml

from scheduler.process.registry import URGENT_QUEUES
from tests.harness import ROOT

COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())
SECRETS = re.search(r"for name in (.+); do", (ROOT / "docs/deployment.md").read_text())[1].split()


@pytest.fixture
def compose(tool, tmp_path):
    def config(names):
        (tmp_path / ".env").write_text("".join(f"{name}=made-up\n" for name in names))
        place = ["--file", ROOT / "docker-compose.yml", "--project-directory", tmp_path]
        return tool("docker-compose", *place, "--profile", "monitoring", "config", "--format", "json", env={})

    return config


def test_compose_keeps_its_servers_private_and_checks_their_health(compose):
    services = json.loads(compose(SECRETS))["services"]
    published = {
        name: port["host_ip"] for name, service in services.items() for port in service.get("ports", [])
    }
    assert published == dict.fromkeys(("web", "prometheus", "grafana"), "127.0.0.1")
    assert [name for name, service in services.items() if "healthcheck" not in service] == ["migrate"]
    for name in ("DATABASE_URL", "REDIS_URL", "MONGODB_URI"):
        assert ":made-up@" in services["worker"]["environment"][name]


@pytest.mark.parametrize("missing", SECRETS)
def test_compose_has_no_default_secret(compose, missing):
    with pytest.raises(AssertionError, match=f"{missing} is missing a value"):
        compose(set(SECRETS) - {missing})


def test_the_two_pools_share_out_every_queue():
    bulk, urgent = (COMPOSE["services"][name]["command"] for name in ("worker", "urgent-worker"))
    assert (
        bulk[bulk.index("--exclude-queues") + 1 :]
        == urgent[urgent.index("--queues") + 1 :]
        == [*URGENT_QUEUES]
    )


def test_kubernetes_runs_the_commands_of_compose_in_confined_pods(tool):
    resources = list(yaml.safe_load_all(tool("kustomize", "build", "deploy/kubernetes")))
    pods = {
        one["metadata"]["name"]: one["spec"]["template"]
        for one in resources
        if "template" in one.get("spec", {})
    }
    policy = next(one for one in resources if one["metadata"]["name"] == "every-pod")

    assert {name: pod["spec"]["containers"][0]["args"] for name, pod in pods.items()} == {
        name: service["command"] for name, service in COMPOSE["services"].items() if "build" in service
    }
    for pod in pods.values():
        assert pod["spec"]["securityContext"]["runAsNonRoot"]
        assert (
            pod["metadata"]["labels"]["app"] in policy["spec"]["podSelector"]["matchExpressions"][0]["values"]
        )


def test_the_image_is_built_from_the_package_and_its_pins_alone():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = {name.rstrip("*") for name in project["tool"]["setuptools"]["packages"]["find"]["include"]}
    pins = set(re.findall(r"requirements/\w+\.txt", (ROOT / "Dockerfile").read_text()))
    admitted = set(re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE))

    assert admitted == {"pyproject.toml", project["project"]["readme"], *packages, *pins}
    assert [name for name in admitted if not (ROOT / name).exists()] == []


def test_systemd_knows_every_line_of_the_unit(tool, tmp_path):
    unit = (ROOT / "deploy/systemd/jobmill.service").read_text()
    (tmp_path / "jobmill.service").write_text(unit.replace("/opt/jobmill/bin/jobmill", sys.executable))
    assert tool("systemd-analyze", "verify", "--recursive-errors=no", tmp_path / "jobmill.service") == ""
