import pytest
from django.db import OperationalError
from dramatiq import pipeline
from dramatiq.results import ResultFailure, ResultMissing

from scheduler import control
from scheduler.models import Task
from scheduler.store import queries
from scheduler.store.states import State
from scheduler.worker import sweep
from scheduler.workflows.outline import outline_of
from tests.actors import add, echo, explode
from tests.harness import work_off
from tests.scheduler.steps import claim, crash, end, task_of

pytestmark = pytest.mark.usefixtures("db", "redis")


def states(pipe):
    [steps] = outline_of(Task.objects.earliest("created_at")).branches
    assert [str(step.id) for step in steps] == [message.message_id for message in pipe.messages]
    return [step.task and step.task.state for step in steps]


def test_each_step_gets_the_result_of_the_one_before():
    pipe = (add.message(1, 2) | add.message(3) | add.message_with_options(args=(7,), pipe_ignore=True)).run()
    work_off(limit=1)
    assert (pipe.completed, pipe.completed_count) == (False, 1)
    assert states(pipe) == [State.SUCCEEDED, State.ENQUEUED, None]
    work_off()
    assert (pipe.completed, list(pipe.get_results())) == (True, [3, 6, 7])


def test_a_step_keeps_its_own_delay():
    pipe = (add.message(1) | add.message_with_options(delay=60_000)).run()
    work_off()
    assert states(pipe) == [State.SUCCEEDED, State.SCHEDULED]


def test_one_message_can_be_several_steps():
    pipe = pipeline([add.message(1)] * 3).run()
    assert (work_off(), pipe.get_result()) == (3, 3)


def test_a_step_ends_and_the_next_is_made_in_one_transaction(monkeypatch):
    def away(rows):
        raise OperationalError

    pipe = (add.message(1) | add.message(1)).run()
    with monkeypatch.context() as patched:
        patched.setattr(queries, "insert", away)
        with pytest.raises(OperationalError):
            end(claim(pipe.messages[0]), 1)
    assert states(pipe) == [State.PROCESSING, None]


def test_a_run_that_was_given_up_for_dead_makes_no_next_step():
    pipe = (add.message(1) | add.message(1)).run()
    stale = crash(pipe.messages[0])
    work_off()
    end(stale, 100)
    assert (work_off(), pipe.get_result()) == (0, 2)


def test_retrying_a_dead_step_resumes_the_pipeline(declare):
    errors = [ValueError("not yet")]

    @declare(max_retries=0, store_results=True)
    def shaky(number):
        if errors:
            raise errors.pop()
        return number

    pipe = (add.message(1) | shaky.message() | add.message(1)).run()
    work_off()
    with pytest.raises(ResultFailure, match="ValueError: not yet"):
        pipe.messages[1].get_result()
    with pytest.raises(ResultMissing):
        pipe.get_result()

    control.retry(pipe.messages[1])
    work_off()
    assert pipe.get_result() == 2


@pytest.mark.parametrize("how", ["waiting", "running", "crashed", "discarded", "dismissed"])
def test_a_step_that_will_never_succeed_cancels_those_after_it(how):
    pipe = (explode.message("Fail") | add.message() | add.message()).run()
    first = pipe.messages[0]
    if how in ("discarded", "dismissed"):
        work_off()
        (control.discard if how == "discarded" else control.dismiss)(first)
    elif how == "waiting":
        control.cancel(first)
    else:
        run = claim(first)
        control.cancel(first)
        end(run, 1) if how == "running" else sweep.rescue_worker("test")

    assert work_off(ignore_delays=True) == 0
    assert [task_of(step).state for step in pipe.messages[1:]] == [State.CANCELLED] * 2
    with pytest.raises(ResultFailure, match="cancelled"):
        pipe.get_result()


@pytest.mark.parametrize(
    ("result", "passed"), [({2, 1}, [1, 2]), ("x" * 100_000, "x" * 100_000)], ids=["set", "long"]
)
def test_a_result_is_passed_on_whole(result, passed):
    pipe = (echo.message() | echo.message()).run()
    end(claim(pipe.messages[0]), result)
    assert task_of(pipe.messages[1]).message.args == (passed,)


def test_a_result_that_cannot_be_passed_on_makes_a_dead_letter_that_says_so():
    pipe = (echo.message() | echo.message()).run()
    end(claim(pipe.messages[0]), object())
    assert states(pipe) == [State.FAILED, None]
    assert "cannot be passed on" in task_of(pipe.messages[0]).error


def test_a_key_on_the_first_step_holds_for_the_whole_pipeline_and_one_in_the_middle_is_refused():
    for _ in range(2):
        (add.message_with_options(idempotency_key="once") | add.message()).run()
    assert work_off() == 2
    with pytest.raises(ValueError, match="other tasks wait on it"):
        (add.message() | add.message_with_options(no_overlap_key="k") | add.message()).run()
