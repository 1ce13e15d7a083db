from datetime import timedelta

import pytest
from django.db.models.functions import Now
from django.utils import timezone
from dramatiq.results import ResultFailure, ResultMissing, Results, ResultTimeout
from dramatiq.results.backends import StubBackend

from scheduler.models import Task
from scheduler.store import queries
from tests.actors import add, echo, explode
from tests.harness import work_off
from tests.scheduler.steps import claim, end

pytestmark = pytest.mark.usefixtures("db", "redis")


@pytest.mark.parametrize("value", [None, 0, "x" * 100_000], ids=["none", "zero", "long"])
def test_a_stored_result_comes_back_whole(value):
    message = echo.send_with_options(args=(value,), store_results=True)
    with pytest.raises(ResultMissing):
        message.get_result()
    with pytest.raises(ResultTimeout):
        message.get_result(block=True, timeout=20)
    work_off()
    assert message.get_result(block=True) == value


def test_a_result_that_was_not_asked_for_or_cannot_be_kept_whole_is_missing():
    plain, unfit = echo.send(1), add.send()
    end(claim(unfit), object())
    work_off()
    for message in (plain, unfit):
        with pytest.raises(ResultMissing):
            message.get_result()


def test_only_the_last_failure_is_an_answer():
    message = explode.send_with_options(store_results=True)
    work_off()
    with pytest.raises(ResultMissing):
        message.get_result()
    work_off(ignore_delays=True)
    with pytest.raises(ResultFailure) as failure:
        message.get_result()
    assert (failure.value.orig_exc_type, failure.value.orig_exc_msg) == ("ValueError", "boom")


def test_a_result_lasts_for_its_ttl_even_past_the_retention():
    message = add.send_with_options(args=(1,), result_ttl=3_600_000)
    work_off()
    assert (queries.prune(timezone.now(), 10), message.get_result()) == (0, 1)
    Task.objects.update(result_expires_at=Now() - timedelta(seconds=1))
    with pytest.raises(ResultMissing):
        message.get_result()
    assert queries.prune(timezone.now(), 10) == 1


def test_a_backend_of_the_projects_own_is_used(add_middleware):
    add_middleware(Results(backend=StubBackend()))
    message = add.send(1, 2)
    work_off()
    Task.objects.all().delete()
    assert message.get_result() == 3
