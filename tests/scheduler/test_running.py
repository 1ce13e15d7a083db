import threading

import pytest
from django.db import connection, transaction
from dramatiq.middleware import TimeLimitExceeded

from scheduler.errors import LeaseLost
from scheduler.models import PausedQueue
from scheduler.running import fenced, report_progress
from scheduler.store import queries
from tests.actors import echo
from tests.harness import eventually, work_off
from tests.scheduler.steps import claim, crash, expire_leases, in_threads, inside, rescue

pytestmark = pytest.mark.usefixtures("transactional_db", "redis")


def test_a_rescued_run_is_stopped_at_its_next_write_or_report():
    with inside(crash(echo.send())):
        with pytest.raises(LeaseLost), fenced():
            pytest.fail("It was let in.")
        with pytest.raises(LeaseLost):
            report_progress(1)


def test_a_fenced_write_keeps_the_rescue_away_but_not_the_renewal():
    run = claim(echo.send())
    expire_leases()
    with inside(run), fenced():
        assert in_threads(rescue) == [0]
        in_threads(lambda: queries.renew([run.as_row()]))
    assert rescue() == 0


def test_a_write_that_waited_for_a_rescue_is_refused():
    run = claim(echo.send())
    expire_leases()
    rescued = threading.Event()

    def someone_waits():
        with connection.cursor() as cursor:
            cursor.execute("SELECT FROM pg_locks WHERE NOT granted")
            return cursor.rowcount

    def rescue_slowly():
        with transaction.atomic():
            rescue()
            connection.cursor().execute("SET LOCAL idle_in_transaction_session_timeout = 0")
            rescued.set()
            eventually(someone_waits)

    def write():
        rescued.wait()
        with inside(run), pytest.raises(LeaseLost), fenced():
            pass

    in_threads(rescue_slowly, write)


def test_a_leader_that_freezes_in_a_rescue_loses_its_locks(settings):
    claim(echo.send())
    expire_leases()
    settings.TASK_LEASE_SECONDS = 0.2
    with transaction.atomic():
        assert queries.lock_expired(10, None)
        assert in_threads(lambda: eventually(rescue)) == [1]
        connection.close()


def test_a_transaction_that_an_interrupt_left_open_does_not_swallow_later_work(declare):
    @declare(max_retries=0)
    def cut_short():
        transaction.atomic().__enter__()
        PausedQueue.objects.create(name="half done")
        raise TimeLimitExceeded

    cut_short.send()
    work_off()
    PausedQueue.objects.create(name="later")

    assert in_threads(lambda: [queue.name for queue in PausedQueue.objects.all()]) == [["later"]]
