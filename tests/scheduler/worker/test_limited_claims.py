import threading
import time
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scheduler import control
from scheduler.models import Attempt, Task
from scheduler.running import Run
from scheduler.store import queries
from scheduler.store.allowances import LimitState
from scheduler.worker.limited_claims import claim_within_limits
from tests.actors import add, echo
from tests.scheduler.steps import end, in_threads


def claimed(queue="default", count=8):
    return [Run(claim) for claim in claim_within_limits(queue, "test", count).claims]


def test_an_actor_at_its_limit_holds_up_no_other_and_counts_across_queues(db):
    control.set_limit(actor="echo", concurrency=2)
    control.send_many(
        [*(echo.message() for _ in range(5)), add.message(), echo.message().copy(queue_name="other")]
    )
    assert queries.claim_next("default", "test", 8, free_threads=8) is None

    runs = claimed()
    assert [run.actor_name for run in runs] == ["echo", "echo", "add"]
    assert claimed() == claimed("other") == []
    end(runs[0])
    assert len(claimed("other")) == 1


def test_a_queue_and_an_actor_can_both_be_limited_and_a_pause_still_holds(db):
    control.set_limit(queue="default", concurrency=3)
    control.set_limit(actor="echo", concurrency=1)
    control.send_many([echo.message(), echo.message(), *(add.message() for _ in range(5))])
    control.pause_queue("default")
    assert claimed() == []
    control.resume_queue("default")
    assert [run.actor_name for run in claimed()] == ["echo", "add", "add"]


def test_a_rate_says_when_to_come_back_and_a_new_rate_holds_at_once(db):
    control.set_limit(actor="echo", rate=2, period=timedelta(hours=1))
    control.send_many(echo.message() for _ in range(3))
    first, second = (claim_within_limits("default", "test", 8) for _ in range(2))
    assert (len(first.claims), len(second.claims)) == (1, 0)
    assert 1_700 < second.seconds_to_wait < 1_801

    control.set_limit(actor="echo", rate=3, period=timedelta(hours=1))
    assert len(claimed()) == 1
    control.remove_limit(actor="echo")
    assert claim_within_limits("default", "test", 8) is None


def test_workers_that_claim_at_once_keep_to_the_limit(transactional_db, redis):
    control.set_limit(queue="default", concurrency=3)
    control.send_many(echo.message() for _ in range(20))
    assert sum(map(len, in_threads(*[claimed] * 6))) == 3


@given(rate=st.integers(1, 500), gaps=st.lists(st.integers(0, 300), min_size=1, max_size=60))
def test_no_period_holds_more_starts_than_the_rate(rate, gaps):
    second, now, starts = timedelta(seconds=1), datetime(2030, 1, 1, tzinfo=UTC), []
    limit = LimitState(1, "actor", "a", None, rate, second, None)
    for gap in gaps:
        now += timedelta(milliseconds=gap)
        allowed = limit.allowance(1_000, 0, now)
        limit = limit._replace(next_start_at=limit.next_start_after(allowed, now))
        starts += [now] * allowed
        assert sum(start > now - second for start in starts) <= rate
    assert starts


@pytest.mark.parametrize("limit", [{"concurrency": 1}, {"rate": 20}])
def test_two_workers_work_off_a_limited_actor_with_one_claim_for_each_task(start_worker, declare, limit):
    only_one = threading.Lock()

    @declare(max_retries=0)
    def careful():
        if "concurrency" in limit:
            assert only_one.acquire(blocking=False)
            time.sleep(0.01)
            only_one.release()

    control.set_limit(actor="careful", **limit)
    control.send_many(careful.message() for _ in range(10))
    start_worker(), start_worker()
    careful.broker.join("default", timeout=45_000, fail_fast=True)
    assert Attempt.objects.count() == Task.objects.filter(attempts=1, progress_text="").count() == 10
