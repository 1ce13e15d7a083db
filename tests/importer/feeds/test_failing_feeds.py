from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from importer.feeds import health, operations
from importer.feeds.actors import import_due_feeds
from importer.feeds.models import Feed, ImportLog
from scheduler.locks import limited
from scheduler.models import Task
from tests.feedserver import Reply
from tests.harness import work_off
from tests.publisher import items, rss


@pytest.fixture
def subjects(settings, mailoutbox):
    settings.ADMINS = [("ops", "ops@example.com")]

    def sent():
        work_off()
        return [mail.subject for mail in mailoutbox]

    return sent


@pytest.mark.parametrize(("status", "attempts"), [(500, 3), (408, 3), (404, 1), (401, 1)])
def test_each_attempt_leaves_a_log_and_the_last_a_dead_letter(window, status, attempts):
    window.answer(Reply(status=status))
    task_id = operations.import_now(window.feed)
    work_off(ignore_delays=True)

    assert Task.objects.get(pk=task_id).state == "FAILED"
    assert ImportLog.objects.filter(status="failed").count() == attempts
    assert window.feed.failures == 1


def test_a_retry_that_succeeds_leaves_the_feed_healthy(window):
    window.answer(Reply(status=503), rss(items(1)))
    operations.import_now(window.feed)
    work_off(ignore_delays=True)

    assert list(ImportLog.objects.order_by("pk").values_list("status", flat=True)) == ["failed", "success"]
    assert (window.feed.failures, window.feed.last_error) == (0, "")


def test_retry_after_holds_back_the_retry_and_the_next_import(window):
    window.answer(Reply(status=429, headers={"Retry-After": "7200"}))
    task_id = operations.import_now(window.feed)
    work_off()

    nearly_two_hours = timezone.now() + timedelta(minutes=118)
    assert Task.objects.get(pk=task_id).run_at > nearly_two_hours
    assert window.feed.next_import_at > nearly_two_hours


@pytest.mark.parametrize(("failures", "hours"), [(0, 1), (1, 1), (2, 2), (4, 8), (6, 24), (5000, 24)])
def test_a_failing_feed_backs_off_to_a_day_at_most(failures, hours):
    now = datetime(2026, 1, 5, tzinfo=UTC)
    assert health.next_import(timedelta(hours=1), failures, now) == now + timedelta(hours=hours)


def test_the_admins_hear_once_of_a_break_and_once_of_the_recovery(window, subjects):
    window.answer(Reply(status=404))
    for _ in range(2):
        window.run()
    assert (subjects(), window.feed.problem) == ([], "")

    for _ in range(3):
        window.run()
    assert (subjects(), window.feed.problem) == (["[Jobmill] The feed window keeps failing"], "failing")

    window.run(items(1))
    window.run()
    assert (subjects()[1:], window.feed.problem) == (["[Jobmill] The feed window has recovered"], "")


def test_a_feed_that_goes_empty_is_told_from_one_that_never_had_a_listing(window, subjects):
    assert window.run([]).status == "success"
    assert window.feed.problem == "unfilled"

    window.run(items(1))
    window.run([], ETag='"empty"')
    window.run()
    assert (subjects(), window.feed.problem) == (["[Jobmill] The feed window has gone empty"], "empty")


def test_only_due_active_feeds_get_a_task_and_only_one(publisher):
    for name in ("due", "later", "paused"):
        publisher(name)
    Feed.objects.exclude(name="paused").update(paused=False)
    Feed.objects.filter(name="later").update(next_import_at=timezone.now() + timedelta(minutes=5))

    import_due_feeds()
    Feed.objects.filter(name="due").update(next_import_at=timezone.now())
    import_due_feeds()

    assert list(Task.objects.values_list("no_overlap_key", flat=True)) == ["feed:due"]


def test_an_import_waits_for_a_busy_host_without_a_log_or_an_attempt(window, server, settings):
    settings.FEED_HOST_LIMIT = 1
    window.publish(items(1))
    task_id = operations.import_now(window.feed)
    with limited("127.0.0.1", 1):
        work_off(limit=1)

    task = Task.objects.get(pk=task_id)
    assert (task.state, task.attempts, server.requests) == ("SCHEDULED", 0, [])
    assert not ImportLog.objects.exists()
    work_off(ignore_delays=True)
    assert ImportLog.objects.get().new == 1
