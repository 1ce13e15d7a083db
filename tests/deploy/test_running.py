"""The files' own commands, run as real processes against outside servers. Only addresses are changed."""

import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest
import requests
import yaml
from axes.models import AccessAttempt
from dotenv import dotenv_values
from pymongo import MongoClient

from config.local import servers, startup
from scheduler.models import Task
from tests.feedserver import FeedServer
from tests.harness import ROOT, eventually, free_port
from tests.publisher import items, rss


def answer(get, url, **options):
    with suppress(requests.ConnectionError):
        return get(url, timeout=30, **options)
    return None


def test_the_services_of_compose_import_deliver_and_mirror(jobmill, embedded):
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    port = free_port()

    def local(words):
        return [word.replace("8000", str(port)).replace("0.0.0.0", "127.0.0.1") for word in words]

    def is_healthy(name):
        _, program, *arguments = local(services[name]["healthcheck"]["test"])
        if program == "jobmill":
            return not jobmill.run(*arguments, check=False).returncode
        return not subprocess.run([sys.executable, *arguments], capture_output=True).returncode

    servers.start([embedded["mongodb"]])
    with (
        FeedServer() as outside,
        MongoClient(startup.home().mongodb_uri, serverMonitoringMode="poll") as mongo,
    ):
        outside.serve("/files", "{}")
        jobmill.env |= {
            "MONGODB_URI": startup.home().mongodb_uri,
            "MONGODB_DB": "compose",
            "METRICS_TOKEN": "shared",
        }
        jobmill.env |= {"API_BASE_URL": outside.url(), "API_ENDPOINT": "files", "WARMUP_ENABLED": "false"}
        jobmill.env |= {"DELIVERY_SETTLE_SECONDS": "0", "WORKER_PROCESSES": "1", "TASK_LEASE_SECONDS": "15"}
        (jobmill.home / "data/pending").mkdir(parents=True)
        (jobmill.home / "data/pending/a.json").write_text('{"a": 1}')

        jobmill.run(*services["migrate"]["command"])
        running = {
            name: jobmill.start(*local(services[name]["command"]))
            for name in ("web", "worker", "urgent-worker", "scheduler")
        }
        jobmill.run("feeds", "add", outside.serve("/feed", rss(items(1, 2))), "--name", "board")
        for name in running:
            eventually(lambda name=name: is_healthy(name))

        eventually(lambda: mongo.compose.jobs.count_documents({}) == 2, seconds=90)
        eventually(
            lambda: mongo.compose.crawler_scheduler_tracking.find_one({"status": "processed"}), seconds=90
        )
        metrics = requests.get(f"http://127.0.0.1:{port}/metrics", headers={"Authorization": "Bearer shared"})
        assert {"jobmill_workers 2.0", 'jobmill_listings{source="board"} 2.0'} < set(
            metrics.text.splitlines()
        )

    for process in running.values():
        process.terminate()
    assert [process.wait(60) for process in running.values()] == [0] * 4
    # The containers can write nowhere else.
    assert [path.name for path in jobmill.home.iterdir()] == ["data"]


def test_mongodb_runs_without_the_allocator_mode_that_new_kernels_break(embedded):
    compose = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]["mongodb"]["environment"]
    servers.start([embedded["mongodb"]])

    assert embedded["mongodb"].environment == {"GLIBC_TUNABLES": compose["GLIBC_TUNABLES"]}
    with MongoClient(startup.home().mongodb_uri, serverMonitoringMode="poll") as mongo:
        assert not mongo.admin.command("serverStatus").get("tcmalloc", {}).get("usingPerCPUCaches")


def test_the_cronjobs_command_sends_a_tick_and_writes_no_file(jobmill):
    cronjob = yaml.safe_load((ROOT / "deploy/kubernetes/cron-tick/tick.yaml").read_text())
    [container] = cronjob["spec"]["jobTemplate"]["spec"]["template"]["spec"]["containers"]

    jobmill.run(*container["args"])

    assert Task.objects.get().actor == "tick"
    assert not jobmill.home.exists()


@pytest.fixture
def caddy(program, tmp_path):
    """The shipped Caddyfile for localhost, with a certificate of Caddy's own. Gives its port, upstream and CA."""
    port, upstream = free_port(), free_port()
    site = (ROOT / "deploy/Caddyfile").read_text().replace("8000", str(upstream))
    options = [
        "admin off",
        "auto_https disable_redirects",
        "default_bind 127.0.0.1",
        "local_certs",
        "skip_install_trust",
    ]
    (tmp_path / "Caddyfile").write_text(
        "\n".join(["{", *options, "}", site.replace("jobmill.example.com", f"localhost:{port}")])
    )
    folders = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(tmp_path))
    with subprocess.Popen([program("caddy"), "run"], cwd=tmp_path, env=os.environ | folders) as process:
        try:
            eventually(lambda: list(tmp_path.glob("caddy/certificates/local/localhost/*.json")))
            yield port, upstream, str(tmp_path / "caddy/pki/authorities/local/root.crt")
        finally:
            process.kill()


def test_the_systemd_units_command_serves_a_login_through_the_tls_proxy(caddy, jobmill):
    port, upstream, authority = caddy
    command = re.search(r"ExecStart=\S+ (.+)", (ROOT / "deploy/systemd/jobmill.service").read_text())[1]
    env = dotenv_values(ROOT / "deploy/systemd/jobmill.env")
    up = jobmill.start(
        *command.replace("8000", str(upstream)).split(), BEHIND_TLS=env["BEHIND_TLS"], WORKER_PROCESSES="1"
    )
    password = eventually(lambda: re.search(r"with the password (\w+)", up.output()), seconds=180)[1]
    url = f"https://localhost:{port}/admin/login/"

    with requests.Session() as browser:
        browser.trust_env, browser.verify = False, authority
        browser.headers.update({"Origin": f"https://localhost:{port}", "X-Forwarded-For": "192.0.2.1"})
        page = eventually(lambda: answer(browser.get, url))
        form = {"username": "admin", "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        browser.post(url, form | {"password": "wrong"})
        assert AccessAttempt.objects.get().ip_address == "127.0.0.1"
        assert browser.post(url, form | {"password": password}).url == f"https://localhost:{port}/admin/"
        assert {cookie.name: cookie.secure for cookie in browser.cookies} == {
            "csrftoken": True,
            "sessionid": True,
        }

    assert page.headers["Strict-Transport-Security"] == "max-age=31536000"
    plain = requests.get(f"http://localhost:{upstream}/admin/", allow_redirects=False)
    assert plain.headers["Location"].startswith("https://")
    up.terminate()
    assert up.wait(60) == 0
