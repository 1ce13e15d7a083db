import threading
from datetime import timedelta

import pytest
from django.utils import timezone

from importer.feeds import operations
from importer.feeds.models import Feed, ImportLog
from scheduler.actors import send_tick
from scheduler.models import Schedule
from tests.feedserver import FeedServer
from tests.harness import eventually
from tests.publisher import Publisher, counts, item, items, rss, titles


@pytest.fixture
def board(jobmill):
    with FeedServer() as server:
        yield Publisher(server)


def finished_logs(number):
    logs = ImportLog.objects.exclude(status="running").order_by("timestamp")
    eventually(lambda: logs.count() >= number)
    return list(logs)


def test_a_tick_makes_a_worker_import_a_feed_and_then_its_change(jobmill, board):
    board.publish(items(1, 2))
    Feed.objects.update(paused=False)
    jobmill.worker()

    jobmill.run("tick")
    assert counts(finished_logs(1)[0]) == {"new": 2}

    board.publish([item(1, title="Chef"), item(2)])
    an_hour_ago = timezone.now() - timedelta(hours=1)
    Feed.objects.update(next_import_at=an_hour_ago)
    Schedule.objects.update(next_slot=an_hour_ago)
    send_tick(timezone.now() + timedelta(minutes=5))

    assert counts(finished_logs(2)[1]) == {"updated": 1, "unchanged": 1}
    assert titles() == ["Chef", "Role 2"]


def test_an_import_whose_worker_is_killed_leaves_a_log_and_runs_again(jobmill, board):
    killed = threading.Event()
    board.answer(lambda request: str(killed.wait(60)), rss(items(1)))
    doomed = jobmill.worker()
    operations.import_now(board.feed)
    eventually(lambda: board.server.requests)

    doomed.kill_all()
    killed.set()
    jobmill.worker()

    first, second = finished_logs(2)
    assert (first.status, second.status, second.new) == ("failed", "success", 1)
    assert "worker died" in first.error_message
