from datetime import timedelta

from django.db.models import F, Sum

from scheduler import actors, control
from scheduler.models import Attempt, AttemptTotal, Task, TaskCount
from scheduler.store import counts
from scheduler.store.states import State
from scheduler.worker import sweep
from tests.actors import echo, explode
from tests.harness import work_off


def test_old_finished_tasks_go_in_batches_while_dead_letters_and_totals_stay(db, monkeypatch, settings):
    monkeypatch.setattr(actors, "PRUNE_BATCH", 2)
    control.send_many(echo.message() for _ in range(4))
    explode.send("Fail")
    control.cancel(echo.send().message_id)
    work_off()
    echo.send_with_options(delay=timedelta(days=365))
    age = timedelta(days=settings.TASK_RETENTION_DAYS, minutes=1)
    Task.objects.update(run_at=F("run_at") - age, finished_at=F("finished_at") - age)
    echo.send()
    work_off()

    assert actors.prune_tasks() == 5

    left = {State.FAILED: 1, State.SCHEDULED: 1, State.SUCCEEDED: 1}
    assert Attempt.objects.count() == 2
    sweep.tidy()
    assert {state: count for state, count in counts.task_counts().items() if count} == left
    assert TaskCount.objects.count() == len(left)
    assert AttemptTotal.objects.aggregate(all=Sum("attempts")) == {"all": 6}


def test_the_totals_of_old_hours_are_folded_into_one(db):
    for _ in range(3):
        echo.send()
        work_off()
        AttemptTotal.objects.update(hour=F("hour") - actors.HOURLY_TIMINGS_KEPT - timedelta(hours=1))
    actors.prune_tasks()
    assert list(AttemptTotal.objects.values_list("hour__year", "attempts")) == [(1970, 3)]
