import math
from datetime import timedelta

import pytest
from django.utils import timezone
from prometheus_client import CollectorRegistry

from dashboard.monitoring.metrics import Metrics
from importer.feeds import history
from importer.feeds.actors import close_expired_listings
from importer.feeds.models import Feed, ImportLog
from importer.listings.models import Tombstone
from scheduler import control
from scheduler.actors import send_tick
from scheduler.models import Limit, Task, Worker
from scheduler.store import queries
from tests.actors import echo
from tests.feedserver import FeedServer, Reply
from tests.harness import work_off
from tests.publisher import Publisher, items
from tests.scheduler.steps import claim

pytestmark = pytest.mark.usefixtures("transactional_db", "redis")


def value(name, **labels):
    registry = CollectorRegistry()
    registry.register(Metrics())
    return registry.get_sample_value(f"jobmill_{name}", labels)


def test_queues_workers_and_the_scheduler():
    assert value("scheduler_silence_seconds") == math.inf
    send_tick(timezone.now())
    close_expired_listings.send_with_options(run_at=timezone.now() - timedelta(hours=1))
    close_expired_listings.send_with_options(delay=60_000)
    Worker.objects.create(
        name="one", pid=1, threads=1, queues=["default"], seen_at=timezone.now() + timedelta(days=1)
    )

    assert value("tasks", queue="default", state="scheduled") == 1
    assert (value("due_tasks", pool="bulk"), value("due_tasks", pool="urgent")) == (1, 1)
    assert value("oldest_due_task_age_seconds", queue="default") >= 3600
    assert (value("workers"), value("queue_workers", queue="system"), value("redis_up")) == (1, 0, 1)
    assert value("scheduler_silence_seconds") < 3600

    control.pause_queue("default")
    assert (value("queue_paused", queue="default"), value("due_tasks", pool="bulk")) == (1, 0)


def test_tasks_that_a_limit_holds_back_are_not_due():
    claim(echo.send())
    control.send_many(
        [*(echo.message() for _ in range(10)), *(close_expired_listings.message() for _ in range(4))]
    )
    assert value("due_tasks", pool="bulk") == 14

    Limit.objects.create(scope="actor", name="echo", concurrency=3)
    assert value("due_tasks", pool="bulk") == 2 + 4
    Limit.objects.create(scope="queue", name="default", rate=1, period=timedelta(hours=1))
    assert value("due_tasks", pool="bulk") == 1


def test_counters_count_from_zero_and_outlive_pruning():
    def counters():
        return [
            value("imports_total", source="board"),
            value("failed_imports_total", source="board"),
            value("import_items_total", source="board", outcome="new"),
            value("attempt_duration_seconds_count", actor="import_feed", outcome="succeeded"),
        ]

    with FeedServer() as server:
        board = Publisher(server)
        assert counters() == [0, 0, 0, 0]
        board.run(items(1, 2, 3))
        board.answer(Reply(status=404))
        board.run()
    assert counters() == [2, 1, 3, 1]
    assert (value("listings", source="board"), value("dead_letters", queue="imports")) == (3, 1)

    assert history.prune(timezone.now()) == 2
    assert queries.prune(timezone.now(), 10) == 1
    control.discard(Task.objects.all())
    assert ImportLog.objects.count() == Task.objects.count() == 0
    assert counters() == [2, 1, 3, 1]


def test_only_an_active_feed_can_be_stale():
    read_at = timezone.now() - timedelta(hours=5)
    for name in ("active", "paused"):
        Feed.objects.create(
            name=name, interval=timedelta(hours=1), last_success_at=read_at, paused=name == "paused"
        )
    assert value("feed_staleness_seconds", source="active") >= 5 * value(
        "feed_interval_seconds", source="active"
    )
    assert value("feed_staleness_seconds", source="paused") is None


def test_the_delivery_and_the_mirror(settings, tmp_path):
    settings.PENDING_DIR, settings.MONGODB_URI = tmp_path, "mongodb://never-called.invalid"
    (tmp_path / "a.json").write_text("{}")
    Tombstone.objects.create(source="a", removed_at=timezone.now() - timedelta(hours=1))
    assert (value("delivery_quota"), value("delivery_sent"), value("delivery_pending_files")) == (50, 0, 1)
    assert value("mirror_due_documents") == 1
    assert value("mirror_lag_seconds") >= 3600


def test_durations_and_waits_are_histograms_that_outlive_merging_and_folding():
    def buckets(measure):
        return [
            value(f"task_{measure}_seconds_bucket", actor="echo", le=le) for le in ("60.0", "150.0", "+Inf")
        ]

    assert buckets("wait") == [0, 0, 0]
    for waited in (0, 0, 100, 5_000):
        echo.send_with_options(run_at=timezone.now() - timedelta(seconds=waited))
    work_off()
    queries.merge_totals()
    queries.fold_old_timings(timezone.now())

    assert (buckets("wait"), buckets("duration")) == ([2, 3, 4], [4, 4, 4])
    assert 5_100 < value("task_wait_seconds_sum", actor="echo") < 5_200
