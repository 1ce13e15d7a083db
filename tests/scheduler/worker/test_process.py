from django.db import transaction

from scheduler import control
from scheduler.models import Leader, Task, Worker
from scheduler.store.states import State
from tests.actors import echo, echo_later, spin, wait_for
from tests.harness import eventually
from tests.scheduler.steps import in_state


def test_a_worker_runs_tasks_reports_progress_and_obeys_control(jobmill, tmp_path):
    process = jobmill.worker()
    with transaction.atomic():
        message = echo.send({"text": "a\x00b"})
    assert in_state(message, State.SUCCEEDED).result == {"text": "a\x00b"}

    assert in_state(echo_later.send("async"), State.SUCCEEDED).result == "async"
    assert in_state(spin.send(), State.FAILED).error.startswith("TimeLimitExceeded")

    worker = eventually(Worker.objects.live().first)
    assert (worker.pid, worker.threads) == (process.pid, 8)
    assert Leader.objects.get().worker == worker.name

    waiting = wait_for.send(str(tmp_path / "never"))
    eventually(Task.objects.filter(progress_done=1, progress_total=2, progress_text="waiting").exists)
    assert control.cancel(waiting.message_id) == 1
    assert in_state(waiting, State.CANCELLED).history.get().outcome == "cancelled"

    control.pause_queue("default")
    held = echo.send()
    in_state(echo.broker.enqueue(echo.message().copy(queue_name="system"), delay=300), State.SUCCEEDED)
    assert Task.objects.get(pk=held.message_id).state == State.ENQUEUED
    control.resume_queue("default")
    in_state(held, State.SUCCEEDED)

    process.terminate()
    assert process.wait(60) == 0
    assert not Worker.objects.exists()
