from datetime import datetime, timedelta

import dramatiq
import pytest
from django.db import transaction
from django.utils import timezone

from scheduler import control
from scheduler.models import Task
from scheduler.store.states import State
from tests.actors import echo, explode
from tests.harness import using_redis, work_off
from tests.scheduler.steps import claim, in_threads, is_woken, task_of

pytestmark = pytest.mark.usefixtures("db", "redis")


def test_a_send_is_part_of_the_callers_transaction(django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        with transaction.atomic():
            echo.send("rolled back")
            transaction.set_rollback(True)
        echo.send("kept")
        assert not is_woken()

    assert Task.objects.get().message.args == ("kept",)
    assert is_woken()


def test_a_send_works_while_redis_is_away(tmp_path, django_capture_on_commit_callbacks, caplog):
    away = {"REDIS_URL": f"unix://{tmp_path}/absent.sock"}
    with using_redis(away), django_capture_on_commit_callbacks(execute=True):
        messages = [echo.send(), echo.send()]

    assert [task_of(message).state for message in messages] == [State.ENQUEUED] * 2
    assert caplog.text.count("Redis is away") == 1


def test_a_delay_is_a_scheduled_row_and_nothing_in_redis(redis, django_capture_on_commit_callbacks):
    moment = timezone.now() + timedelta(days=2)
    with django_capture_on_commit_callbacks(execute=True):
        delayed = task_of(echo.send_with_options(delay=timedelta(hours=1)))
        timed = task_of(echo.send_with_options(run_at=moment))

    assert (delayed.state, timed.state, timed.run_at) == (State.SCHEDULED, State.SCHEDULED, moment)
    assert round((delayed.run_at - delayed.created_at) / timedelta(minutes=1)) == 60
    assert redis.keys() == []


def test_an_idempotency_key_holds_even_after_its_task_has_ended():
    first = echo.send_with_options(args=(1,), idempotency_key="order-7")
    work_off()
    second = echo.send_with_options(args=(2,), idempotency_key="order-7")

    assert second.message_id == first.message_id
    assert Task.objects.get().result == 1


def test_a_no_overlap_key_holds_only_until_its_task_ends():
    first = echo.send_with_options(no_overlap_key="feed")
    assert echo.send_with_options(no_overlap_key="feed").message_id == first.message_id
    work_off()
    assert echo.send_with_options(no_overlap_key="feed").message_id != first.message_id


@pytest.mark.django_db(transaction=True)
def test_senders_that_race_with_one_key_get_one_task():
    messages = in_threads(*[lambda: echo.send_with_options(idempotency_key="once")] * 8)
    assert {message.message_id for message in messages} == {str(Task.objects.get().pk)}


def test_a_bulk_send_takes_a_few_statements(django_assert_max_num_queries):
    with django_assert_max_num_queries(4):
        sent = control.send_many(echo.message(number) for number in range(2_100))
    assert [message.args[0] for message in sent] == list(range(2_100))
    assert Task.objects.count() == 2_100


def test_a_bulk_send_honours_keys_within_itself():
    sent = control.send_many(echo.message_with_options(idempotency_key=number % 2) for number in range(4))
    assert Task.objects.count() == 2
    assert [message.message_id for message in sent[:2]] == [message.message_id for message in sent[2:]]


def test_a_bulk_send_with_one_bad_message_sends_none():
    with pytest.raises(TypeError, match="not JSON serializable"):
        control.send_many([*(echo.message() for _ in range(2_001)), echo.message(object())])
    assert not Task.objects.exists()


@pytest.mark.parametrize("text", ["\x00", "\ud800", "%(lease)s '; --", "naïve 😀"])
def test_any_text_survives_as_an_argument_and_a_result(text):
    message = echo.send(text)
    work_off()
    assert task_of(message).result == text


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"idempotency_key": "k" * 501}, "at most 500"),
        ({"no_overlap_key": "a\x00"}, "printable"),
        ({"run_at": datetime.fromisoformat("2030-01-01T09:00")}, "time zone"),
        ({"run_at": "tomorrow"}, "datetime"),
        ({"eta": 5}, "Give a delay"),
        ({"delay": 10**20}, "shorter than"),
        ({"delay": float("nan")}, "shorter than"),
        ({"priority": "high"}, "must be a number"),
    ],
)
def test_options_that_cannot_be_kept_are_refused(options, complaint):
    with pytest.raises(ValueError, match=complaint):
        echo.send_with_options(**options)
    assert not Task.objects.exists()


@pytest.mark.parametrize("message", [echo.message(1), explode.message("Fail")], ids=["succeeded", "dead"])
def test_a_finished_message_runs_again_when_it_is_enqueued_again(message):
    for _ in range(2):
        assert echo.broker.enqueue(message).message_id == message.message_id
        assert work_off() == 1
    assert (task_of(message).attempts, task_of(message).history.count()) == (1, 2)


def test_a_waiting_message_is_not_doubled_but_a_running_one_gets_another_run():
    message = echo.broker.enqueue(echo.send(1))
    assert Task.objects.count() == 1

    claim(message)
    again = task_of(echo.broker.enqueue(message))
    assert (again.state, again.message.message_id) == (State.ENQUEUED, str(again.pk))
    assert task_of(message).state == State.PROCESSING


def test_a_finished_message_with_an_idempotency_key_does_not_run_again():
    message = echo.send_with_options(idempotency_key="once")
    work_off()
    echo.broker.enqueue(message)
    assert work_off() == 0


def test_an_encoder_that_writes_bytes_works(monkeypatch, declare):
    monkeypatch.setattr(dramatiq.message, "global_encoder", dramatiq.PickleEncoder())
    message = declare(lambda value: type(value).__name__, actor_name="kind").send(timedelta(1))
    work_off()
    assert task_of(message).result == "timedelta"
