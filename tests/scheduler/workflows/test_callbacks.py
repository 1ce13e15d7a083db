import pytest

from scheduler.models import Task
from scheduler.store import queries
from scheduler.worker import sweep
from scheduler.workflows.outline import outline_of
from tests.actors import echo, explode
from tests.harness import work_off
from tests.scheduler.steps import claim, task_of

pytestmark = pytest.mark.usefixtures("db", "redis")


@pytest.fixture
def heard(declare):
    """What the three callbacks were told, in order."""
    calls = []
    for name in ("success", "failure", "exhausted"):
        declare(
            lambda message, news, name=name: calls.append((name, message["actor_name"], news)),
            actor_name=name,
        )
    return calls


def with_callbacks(actor, *args, **options):
    exhausted = actor.broker.get_actor("exhausted")
    return actor.send_with_options(
        args=args, on_success="success", on_failure="failure", on_retry_exhausted=exhausted, **options
    )


def test_on_success_gets_the_message_and_the_result(heard):
    message = with_callbacks(echo, 7)
    assert outline_of(task_of(message)) is None
    work_off()
    assert heard == [("success", "echo", 7)]
    assert [step.actor for step in outline_of(task_of(message)).callbacks] == ["success"]


def test_on_failure_follows_each_attempt_and_on_retry_exhausted_the_last(heard):
    with_callbacks(explode, max_retries=1)
    work_off(ignore_delays=True)
    failure = ("failure", "explode", {"type": "ValueError", "message": "boom"})
    assert heard == [failure, failure, ("exhausted", "explode", {"retries": 1, "max_retries": 1})]


@pytest.mark.parametrize(("kind", "called"), [("Fail", ["failure"]), ("Defer", [])])
def test_giving_up_exhausts_no_retries_and_deferring_is_no_failure(heard, kind, called):
    with_callbacks(explode, kind)
    work_off()
    assert [name for name, *_ in heard] == called


def test_an_actor_can_declare_its_callback(heard, declare):
    declare(lambda: 1, actor_name="one", on_success="success").send()
    work_off()
    assert heard == [("success", "one", 1)]


def test_a_task_that_kills_its_worker_for_good_calls_back_too(heard):
    run = claim(with_callbacks(echo))
    queries.mark_alone(run.claim.id, run.claim.token)
    sweep.rescue_worker("test")
    work_off()
    assert [name for name, *_ in heard] == ["failure", "exhausted"]


def test_a_callback_that_this_worker_does_not_know_is_not_lost():
    echo.send_with_options(on_success="of_the_next_release")
    work_off(limit=1)
    assert Task.objects.filter(actor="of_the_next_release").exists()
