from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from dashboard.api import idempotency
from dashboard.api.actors import prune_idempotency_keys
from importer.feeds import operations
from scheduler import control
from scheduler.models import Task
from tests.feedserver import FeedServer
from tests.harness import work_off
from tests.listings import feed_named
from tests.publisher import Publisher, item, items


@pytest.fixture
def server(transactional_db, redis):
    with FeedServer() as running:
        yield running


def start(api, key="", feed="board"):
    response = api.post(f"/api/feeds/{feed}/import", headers={"Idempotency-Key": key})
    assert response.status_code == 202
    assert response["Location"] == f"/api/tasks/{response.json()['data']['id']}"
    return response.json()["data"]["id"]


def test_history_and_stats(server, data):
    Publisher(server, "alpha").run(items(9))
    busy = Publisher(server, "busy")
    logs = [busy.run(items(1, 2)), busy.run([item(1, title="Changed"), item(2), item(3, title="")])]

    history = data("jobs/import-history", limit=2, source="", status="")
    assert [log["_id"] for log in history.pop("logs")] == [logs[1].pk, logs[0].pk]
    assert history == {"total": 3, "page": 1, "totalPages": 2}
    assert data("jobs/import-history", source="busy", status="success")["logs"][0]["_id"] == logs[0].pk
    most, fewest = data("jobs/stats")
    counts = {"totalImports": 2, "totalJobs": 3, "newJobs": 2, "updatedJobs": 1, "failedJobs": 1}
    assert most == {"_id": "busy", **counts, "avgDuration": (logs[0].duration + logs[1].duration) / 2}
    assert fewest["_id"] == "alpha"


def test_an_import_is_started_and_followed(server, api, data):
    Publisher(server).publish(items(1, 2))
    task = start(api)
    assert data(f"tasks/{task}")["state"] == "enqueued"
    work_off()
    assert data(f"tasks/{task}")["result"]["new"] == data("jobs")["total"] == 2


def test_a_key_keeps_its_task_even_if_it_joined_another_request(api):
    for name in ("board", "other"):
        feed_named(name)
    task = start(api)
    assert start(api, "key") == task
    control.cancel(task)
    assert start(api, "key") == task
    assert len({task, start(api, "new key"), start(api, "key", feed="other")}) == 3

    Task.objects.filter(pk=task).delete()
    assert prune_idempotency_keys() == 1


def test_requests_that_race_with_one_key_start_one_task(transactional_db, redis):
    def request(feed):
        try:
            return idempotency.once(["key"], lambda: operations.import_now(feed)).pk
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        tasks = set(pool.map(request, [feed_named(f"feed{number}") for number in range(4)]))
    assert tasks == {Task.objects.get().pk}
