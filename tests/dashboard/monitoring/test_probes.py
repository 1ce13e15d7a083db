import socket
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from dashboard.api import tokens
from scheduler.actors import send_tick
from scheduler.models import Task, Worker


@pytest.mark.parametrize("path", ["/healthz", "/readyz", "/readyz/"])
def test_a_probe_needs_no_known_host_and_no_tls(db, client, settings, path):
    settings.SECURE_SSL_REDIRECT = True
    response = client.get(path, headers={"Host": "pod.invalid:8000"})
    assert (response.status_code, response.text) == (200, "ok\n")
    assert response["Jobmill-Broker"] == "redis"
    assert client.post(path).status_code == 405


def test_without_postgresql_it_is_alive_but_not_ready(transactional_db, client, monkeypatch):
    connection.close()
    with monkeypatch.context() as patch:
        patch.setitem(connection.settings_dict, "HOST", "/nonexistent")
        answers = [
            client.get(path, headers={"Authorization": "Bearer x"})
            for path in ("/healthz", "/readyz", "/metrics")
        ]
    assert [answer.status_code for answer in answers] == [200, 503, 503]
    assert answers[1].text == "PostgreSQL does not answer.\n"
    assert client.get("/readyz").status_code == 200


def test_metrics_need_their_own_token_or_one_of_the_api(db, redis, client, settings):
    def status(authorization):
        return client.get("/metrics", headers={"Authorization": authorization}).status_code

    token, secret = tokens.create("prometheus")
    assert [status(wrong) for wrong in ("", "Bearer", "Bearer ", "Bearer é", f"Basic {secret}")] == [401] * 5
    assert status(f"Bearer {secret}") == 200
    tokens.revoke([token])
    settings.METRICS_TOKEN = "shared"
    assert (status(f"Bearer {secret}"), status("bearer shared")) == (401, 200)


def test_a_workers_check_looks_at_this_host_alone(db, capsys):
    Worker.objects.create(name="other", host="elsewhere", pid=1, threads=1)
    stale = timezone.now() - timedelta(hours=1)
    Worker.objects.create(name="here", host=socket.gethostname(), pid=1, threads=1, seen_at=stale)
    with pytest.raises(CommandError, match="No worker on this host"):
        call_command("healthcheck", "worker")

    Worker.objects.update(seen_at=timezone.now())
    call_command("healthcheck", "worker")
    assert capsys.readouterr().out == "ok\n"
    call_command("healthcheck", "worker", verbosity=2)
    assert capsys.readouterr().out == "ok\nbroker: redis\n"


def test_the_schedulers_check_fails_when_the_ticks_stop(db, capsys):
    send_tick(timezone.now())
    call_command("healthcheck", "scheduler")
    assert capsys.readouterr().out == "ok\n"

    Task.objects.update(run_at=timezone.now() - timedelta(hours=1))
    with pytest.raises(CommandError, match="No scheduler"):
        call_command("healthcheck", "scheduler")
