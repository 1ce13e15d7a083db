"""Rates and Retry-After, which all imports of a host share."""

from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from importer.feeds import operations
from importer.feeds.actors import import_message
from importer.feeds.models import Feed, ImportLog, PausedRead
from importer.http.pace import Allowance
from importer.listings.models import Listing
from scheduler.models import Task
from scheduler.worker.inline import run_here
from tests.feedserver import Reply
from tests.harness import work_off
from tests.publisher import items, rss


def slow_down(seconds=None):
    return Reply(status=429, headers={"Retry-After": seconds} if seconds else {})


def test_an_import_under_a_rate_is_deferred_and_repeats_no_request(board, server, settings, wait):
    settings.JOBMILL_HOST_RATES = {"workday": Allowance(10, 40)}
    runs = []
    for _ in range(3):
        task = board.run()
        runs.append((task.state, len(server.requests), ImportLog.objects.count()))
        wait(seconds=42)
    assert runs == [("SCHEDULED", 10, 0), ("SCHEDULED", 20, 0), ("SUCCEEDED", 27, 1)]
    assert (task.attempts, server.requests[-1].headers["Cookie"]) == (1, "visit=7")
    assert Listing.objects.filter(description__contains="About").count() == 25
    assert not PausedRead.objects.exists()


def test_a_refusal_in_the_middle_of_a_list_keeps_its_pages(board, wait):
    board.page_faults[20] = [slow_down(30)]
    assert "answered HTTP 429" in board.run().progress_text
    wait(seconds=31)
    assert (board.run().state, board.asked()[0]) == ("SUCCEEDED", [0, 20, 20])


def test_another_import_does_not_use_the_pages_of_a_cancelled_one(board, wait):
    board.page_faults[20] = [slow_down(30)]
    board.run()
    operations.pause([Feed(pk=Feed.objects.get().pk, name="osprey")])
    wait(seconds=31)
    assert (board.run().state, board.asked()[0]) == ("SUCCEEDED", [0, 20, 0, 20])


def test_retry_after_holds_every_feed_of_the_host_and_no_other(publisher, server, other_server, wait):
    first, second = publisher("first"), publisher("second")
    elsewhere = operations.add(Feed(url=other_server.serve("/", rss(items(3))), paused=True))
    first.answer(slow_down(600), rss(items(1)))
    second.publish(items(2))

    tasks = [run_here(import_message(feed)) for feed in (first.feed, second.feed, elsewhere)]
    assert [(task.state, task.attempts) for task in tasks] == [("SCHEDULED", 0)] * 2 + [("SUCCEEDED", 1)]
    assert len(server.requests) == 1
    assert tasks[1].run_at > timezone.now() + timedelta(seconds=590)

    wait(seconds=601)
    work_off(ignore_delays=True)
    assert (Listing.objects.count(), first.feed.failures) == (3, 0)


@pytest.mark.parametrize("rate", [None, Allowance(8, 40)], ids=["unknown", "known"])
def test_twenty_boards_get_through_a_limit_of_eight_requests(publisher, server, settings, wait, rate):
    settings.JOBMILL_HOST_RATES = {"127.0.0.1": rate} if rate else {}
    allowed = []

    def limited(request):
        if sum(moment > timezone.now() - timedelta(seconds=40) for moment in allowed) >= 8:
            return slow_down()
        allowed.append(timezone.now())
        return rss([])

    for number in range(20):
        board = publisher(f"board{number}")
        board.answer(limited)
        operations.import_now(board.feed)
    while waiting := Task.objects.filter(actor="import_feed", state__in=("ENQUEUED", "SCHEDULED")):
        for task in waiting:
            assert run_here(import_message(Feed.objects.get(name=task.no_overlap_key[5:]))).state != "FAILED"
        wait(seconds=21)
    assert list(ImportLog.objects.values_list("status", flat=True)) == ["success"] * 20
    assert not rate or len(server.requests) == 20


def test_a_server_that_always_refuses_fails_the_import_in_the_end(window, wait):
    window.answer(slow_down())
    states = []
    for _ in range(4):
        states.append(run_here(import_message(window.feed)).state)
        wait(minutes=1)
    assert states == ["SCHEDULED"] * 3 + ["FAILED"]
    assert "HTTP 429" in window.feed.last_error


def test_the_command_does_not_sit_out_a_long_wait(window):
    window.answer(slow_down(600))
    with pytest.raises(CommandError, match=r"HTTP 429.*try again in 600 s"):
        call_command("import_feed", "window")
