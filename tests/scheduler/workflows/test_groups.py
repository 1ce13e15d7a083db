import pytest
from dramatiq import group

from scheduler import control
from scheduler.models import OpenGroup, Task
from scheduler.store.states import State
from scheduler.workflows import outline
from tests.actors import add, echo, explode
from tests.harness import work_off
from tests.scheduler.steps import claim, crash, end, in_threads, task_of

pytestmark = pytest.mark.usefixtures("db", "redis")


def with_callback(children):
    members = group(children)
    members.add_completion_callback(callback := echo.message("done"))
    return members.run(), callback


def callbacks():
    return list(Task.objects.filter(actor="echo").values_list("state", flat=True))


def test_a_group_gives_its_results_in_order_and_its_shape():
    members = group([add.message(1), add.message(2) | add.message(3), group([add.message(4)])]).run()
    work_off()
    members.wait(timeout=0)
    assert (members.completed, list(members.get_results())) == (True, [1, 5, [4]])
    assert [len(branch) for branch in outline.outline_of(Task.objects.first()).branches] == [1, 2, 1]


def test_the_callback_is_sent_once_when_the_last_member_has_succeeded():
    members, callback = with_callback([add.message(1), add.message(2) | add.message(3)])
    stale = crash(members.children[0])
    work_off(limit=2)
    end(stale, 1)
    assert callbacks() == []
    assert [step.task for step in outline.outline_of(task_of(stale)).afterwards] == [None]
    work_off()
    assert (task_of(callback).result, task_of(callback).history.count()) == ("done", 1)
    assert not OpenGroup.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_members_that_end_at_the_same_moment_send_one_callback():
    members, _ = with_callback(add.message() for _ in range(6))
    runs = [claim(child) for child in members.children]
    in_threads(*[lambda run=run: end(run, 0) for run in runs])
    assert callbacks() == [State.ENQUEUED]


def test_a_dead_member_holds_the_callback_until_it_is_retried():
    members, _ = with_callback([add.message(), explode.message("Fail")])
    work_off()
    assert callbacks() == []
    control.retry(members.children[1])
    end(claim(members.children[1]))
    assert callbacks() == [State.ENQUEUED]


def test_cancelling_a_member_cancels_the_callback_and_leaves_the_other_members():
    members, _ = with_callback([add.message(1), add.message(2) | add.message(3)])
    control.cancel(members.children[1].messages[0])
    assert work_off() == 1
    assert callbacks() == [State.CANCELLED]
    assert not OpenGroup.objects.exists()


def test_a_group_can_hold_one_message_twice_and_can_run_again():
    members, callback = with_callback([add.message(1)] * 2)
    assert work_off() == 3
    members.run()
    assert work_off() == 3
    assert task_of(callback).history.count() == 2


@pytest.mark.parametrize("wrong", [add.message(object()), add.message_with_options(idempotency_key="k")])
def test_a_group_with_one_member_that_cannot_be_sent_sends_none(wrong):
    with pytest.raises((TypeError, ValueError)):
        with_callback([add.message(), wrong])
    assert not Task.objects.exists()
    assert not OpenGroup.objects.exists()


def test_a_large_group_takes_a_few_statements_and_its_outline_is_bounded(
    django_assert_max_num_queries, monkeypatch
):
    with django_assert_max_num_queries(4):
        members, _ = with_callback(add.message() for _ in range(300))
    monkeypatch.setattr(outline, "MOST_TASKS", 5)
    drawn = outline.outline_of(last := task_of(members.children[-1]))
    assert (len(drawn.branches), drawn.branches[-1][0].task, drawn.is_cut_short) == (6, last, True)
    assert drawn.tasks_by_state == {State.ENQUEUED: 300}
