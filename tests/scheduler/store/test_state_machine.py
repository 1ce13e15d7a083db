"""Any order of sends, claims, endings, crashes and commands, against a model of what should happen."""

from collections import Counter
from dataclasses import dataclass

from django.db import transaction
from django.db.models.functions import Now
from django.utils import timezone
from dramatiq.middleware import Shutdown
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    rule,
    run_state_machine_as_test,
)

from scheduler import control
from scheduler.errors import Cancelled, Defer, Fail
from scheduler.models import Task
from scheduler.running import Run
from scheduler.store import counts, queries
from scheduler.store.states import UNFINISHED, WAITING, State
from scheduler.worker import sweep
from tests.actors import echo
from tests.harness import work_off
from tests.scheduler.steps import end, expire_leases, rescue

MAX_RETRIES = 1
ERRORS = {
    "succeed": None,
    "raise": ValueError(),
    "give up": Fail(),
    "defer": Defer(60),
    "shut down": Shutdown(),
    "notice cancel": Cancelled(),
}


@dataclass
class Expected:
    state: State
    key: str | None
    attempts: int = 0
    crashes: int = 0
    cancel_requested: bool = False
    run: Run | None = None
    alone: bool = False

    def leave(self, state, *, charged):
        self.state = State.CANCELLED if state in WAITING and self.cancel_requested else state
        self.attempts -= not charged
        self.run, self.alone = None, False


class Queue(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.savepoint = transaction.savepoint()
        self.tasks = {}
        self.runs = []  # Also those that were rescued, as a frozen worker would still have them.
        self.paused = False

    def holder_of(self, key):
        return next(
            (pk for pk, t in self.tasks.items() if key and t.key == key and t.state in UNFINISHED), None
        )

    # One rule, because Hypothesis switches off some rules in each example, and a task's life needs them all.
    @rule(random=st.randoms(use_true_random=True))
    def step(self, random):
        choose = random.choice
        for _ in range(4 - len(self.tasks)):
            self.send(choose([None, 60_000]), choose([None, "key"]))
        self.claim_everything(alone=random.random() < 0.3, time_passes=random.random() < 0.8)
        self.rows_and_counts_match_the_model()
        if random.random() < 0.5:
            choose([self.cancel, self.retry, self.retry, self.discard])(*choose(list(self.tasks.items())))
        if random.random() < 0.3:
            self.workers_die()
        for run in [run for run in self.runs if random.random() < 0.5]:
            self.end_a_run(run, choose(list(ERRORS)))
        self.rows_and_counts_match_the_model()
        self.pause_or_resume(paused=random.random() < 0.15)
        if random.random() < 0.4:
            self.prune()

    def send(self, delay, key):
        sent = echo.send_with_options(
            delay=delay, no_overlap_key=key, max_retries=MAX_RETRIES, min_backoff=60_000
        )
        if holder := self.holder_of(key):
            assert sent.message_id == holder
        else:
            self.tasks[sent.message_id] = Expected(State.SCHEDULED if delay else State.ENQUEUED, key)

    def claim_everything(self, alone, time_passes):
        if time_passes:
            Task.objects.filter(state=State.SCHEDULED).update(run_at=Now())
            sweep.promote()
            for task in self.tasks.values():
                task.state = State.ENQUEUED if task.state == State.SCHEDULED else task.state
        runs = [Run(claim) for claim in queries.claim(list(self.tasks), "test")]
        ready = {pk for pk, task in self.tasks.items() if task.state == State.ENQUEUED and not self.paused}
        assert {run.message_id for run in runs} == ready
        for run in sorted(runs, key=lambda run: list(self.tasks).index(run.message_id)):
            self.runs.append(run)
            task = self.tasks[run.message_id]
            task.state, task.run, task.alone = State.PROCESSING, run, alone
            task.attempts += 1
            if alone:
                queries.mark_alone(run.claim.id, run.claim.token)

    def end_a_run(self, run, how):
        self.runs = [other for other in self.runs if other is not run]
        end(run, error=ERRORS[how])
        task = self.tasks.get(run.message_id)
        if task and task.run is run:
            state = {
                "succeed": State.SUCCEEDED,
                "raise": State.FAILED if task.attempts > MAX_RETRIES else State.SCHEDULED,
                "give up": State.FAILED,
                "notice cancel": State.CANCELLED,
                "shut down": State.ENQUEUED,
            }.get(how, State.SCHEDULED)
            task.leave(state, charged=how not in ("defer", "shut down"))

    def workers_die(self):
        expire_leases()
        rescue()
        # Whether a rescued task must wait a moment depends on its place among the others.
        Task.objects.filter(
            pk__in=[pk for pk, t in self.tasks.items() if t.run], state=State.SCHEDULED
        ).update(state=State.ENQUEUED)
        for task in self.tasks.values():
            if task.run:
                task.crashes += 1
                task.leave(State.FAILED if task.alone else State.ENQUEUED, charged=False)

    def cancel(self, pk, task):
        assert control.cancel(pk) == (task.state in UNFINISHED)
        task.cancel_requested |= task.state in UNFINISHED
        task.state = State.CANCELLED if task.state in WAITING else task.state

    def retry(self, pk, task):
        is_allowed = task.state == State.FAILED and not self.holder_of(task.key)
        assert control.retry(pk) == (task.state == State.FAILED)
        if task.state == State.FAILED:  # The holder of its key does the same work.
            task.state = State.CANCELLED
        if is_allowed:
            self.tasks[pk] = Expected(State.ENQUEUED, task.key)

    def discard(self, pk, task):
        assert control.discard(pk) == (task.state == State.FAILED)
        if task.state == State.FAILED:
            del self.tasks[pk]

    def pause_or_resume(self, paused):
        self.paused = paused
        (control.pause_queue if paused else control.resume_queue)("default")

    def prune(self):
        queries.prune(timezone.now(), 100)
        queries.merge_totals()
        self.tasks = {
            pk: t for pk, t in self.tasks.items() if t.state not in (State.SUCCEEDED, State.CANCELLED)
        }

    @invariant()
    def rows_and_counts_match_the_model(self):
        rows = {str(t.pk): (t.state, t.attempts, t.crashes, not t.finished_at) for t in Task.objects.all()}
        assert rows == {
            pk: (t.state, t.attempts, t.crashes, t.state in UNFINISHED) for pk, t in self.tasks.items()
        }
        assert Counter(counts.task_counts()) == Counter(task.state for task in self.tasks.values())

    def teardown(self):
        """Wherever it stopped, a healthy worker brings every task to an end."""
        try:
            expire_leases()
            rescue()
            work_off(ignore_delays=True)
            assert not Task.objects.filter(state__in=UNFINISHED).exists()
        finally:
            transaction.savepoint_rollback(self.savepoint)


def test_every_task_follows_the_model_and_reaches_an_end(db):
    run_state_machine_as_test(Queue, settings=settings(max_examples=6, stateful_step_count=25))
