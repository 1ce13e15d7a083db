"""`jobmill tasks`."""

import re
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.core.management import CommandError
from django.db.models import QuerySet

from scheduler import control
from scheduler.models import Limit, Task
from scheduler.process.console import CommandGroup, add_json_flag, clear_errors, positive_int
from scheduler.store import counts
from scheduler.store.states import State

RATE_UNITS = ("seconds", "minutes", "hours", "days")


class Command(CommandGroup):
    help = "List, retry, discard and cancel tasks. Pause, resume and limit queues."

    def add_subcommands(self) -> None:
        listing = self.subcommand("list", self.show)
        _add_filters(listing)
        listing.add_argument("--state", type=str.lower, choices=[state.lower() for state in State.values])
        listing.add_argument("--limit", type=positive_int, default=50, help="(%(default)s)")
        add_json_flag(listing)
        for name, method in (("retry", self.retry), ("discard", self.discard), ("cancel", self.cancel)):
            parser = self.subcommand(name, method)
            _add_filters(parser)
            parser.add_argument(
                "--all", action="store_true", dest="every", help="every task that it applies to"
            )
        self.subcommand("pause", self.pause).add_argument("queue")
        self.subcommand("resume", self.resume).add_argument("queue")
        add_json_flag(self.subcommand("limits", self.limits))
        limit = _add_subject(self.subcommand("limit", self.limit))
        limit.add_argument("--concurrency", type=positive_int, metavar="N", help="the most that run at once")
        limit.add_argument(
            "--rate", type=_rate, help="the most that start, as in 10/s, 100/m, 5/h, 1/d or 3/10s"
        )
        _add_subject(self.subcommand("unlimit", self.unlimit))

    def show(self, state: str | None, limit: int, as_json: bool, **options: Any) -> None:
        """List tasks, the latest first."""
        tasks = _chosen(**options).order_by("-run_at")
        tasks = (tasks.filter(state=state.upper()) if state else tasks)[:limit]
        if as_json:
            for task in tasks:
                self.write_json(task.as_json())
            return
        self.write_table(
            ("id", "actor", "queue", "state", "attempts", "due", "note"),
            (
                (t.id, t.actor, t.queue, t.state.lower(), t.attempts, t.run_at, t.error or t.progress_text)
                for t in tasks
            ),
        )

    def retry(self, **options: Any) -> None:
        """Run dead letters again."""
        reason = "Only a dead letter can be retried, and not while another task has its no-overlap key."
        self._apply(control.retry, "Retried", reason, **options)

    def discard(self, **options: Any) -> None:
        """Delete dead letters."""
        self._apply(control.discard, "Discarded", "Only a dead letter can be discarded.", **options)

    def cancel(self, **options: Any) -> None:
        """Cancel waiting tasks, and running ones at their next progress report."""
        stopped = control.stop(_named(**options))
        asked = f" Asked {_counted(stopped.asked, 'running task')} to stop." if stopped.asked else ""
        if sum(stopped) < (named := len(set(options["ids"]))):
            reason = "Only an unfinished task can be cancelled."
            raise CommandError(f"Cancelled {stopped.cancelled} of {named}.{asked} {reason}")
        self.stdout.write(f"Cancelled {_counted(stopped.cancelled, 'task')}.{asked}")

    def pause(self, queue: str, **options: Any) -> None:
        """Start no more tasks of a queue."""
        control.pause_queue(_known("queue", queue))
        self.stdout.write(f"Paused the queue {queue}.")

    def resume(self, queue: str, **options: Any) -> None:
        """Let a paused queue work again."""
        control.resume_queue(_known("queue", queue))
        self.stdout.write(f"Resumed the queue {queue}.")

    def limits(self, as_json: bool, **options: Any) -> None:
        """List the limits on actors and queues."""
        if as_json:
            for limit in Limit.objects.all():
                self.write_json(limit.as_json())
            return
        rows = ((each.scope, each.name, each.concurrency, each.rate_in_words) for each in Limit.objects.all())
        self.write_table(("scope", "name", "concurrency", "rate"), rows)

    def limit(
        self, actor: str, queue: str, concurrency: int | None, rate: dict[str, Any] | None, **options: Any
    ) -> None:
        """Limit an actor or a queue across all workers, in place of any limit that it has."""
        actor, queue = actor and _known("actor", actor), queue and _known("queue", queue)
        earlier = Limit.objects.filter(scope="actor" if actor else "queue", name=actor or queue).first()
        with clear_errors():
            limit = control.set_limit(actor=actor, queue=queue, concurrency=concurrency, **rate or {})
        replaced = f" That replaces {earlier.in_words}." if earlier else ""
        self.stdout.write(f"Limited the {limit} to {limit.in_words}.{replaced}")

    def unlimit(self, actor: str, queue: str, **options: Any) -> None:
        """Remove the limit on an actor or a queue."""
        subject = f"actor {actor}" if actor else f"queue {queue}"
        with clear_errors():
            if not control.remove_limit(actor=actor, queue=queue):
                raise CommandError(f"The {subject} has no limit.")
        self.stdout.write(f"Removed the limit on the {subject}.")

    def _apply(self, action: Callable[[control.Tasks], int], verb: str, reason: str, **options: Any) -> None:
        count, named = action(_named(**options)), len(set(options["ids"]))
        if count < named:
            raise CommandError(f"{verb} {count} of {named}. {reason}")
        self.stdout.write(f"{verb} {_counted(count, 'task')}.")


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _named(**options: Any) -> QuerySet[Task]:
    if not any(options[name] for name in ("ids", "actor", "queue", "every")):
        raise CommandError("Name the tasks: give their ids, --actor, --queue or --all.")
    return _chosen(**options)


def _add_filters(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", type=_task_id, metavar="ID")
    parser.add_argument("--actor")
    parser.add_argument("--queue")


def _add_subject(parser: ArgumentParser) -> ArgumentParser:
    subject = parser.add_mutually_exclusive_group(required=True)
    for name in ("--actor", "--queue"):
        subject.add_argument(name, default="")
    return parser


def _rate(text: str) -> dict[str, Any]:
    match = re.fullmatch(r"(\d{1,9}) ?/ ?(\d{0,6}) ?([a-z]+)", text.strip().lower())
    # "ms" is the start of no unit, so it is refused rather than taken for minutes.
    if not match or not (unit := next((unit for unit in RATE_UNITS if unit.startswith(match[3])), None)):
        raise ArgumentTypeError(f"{text!r} is not a rate such as 10/s, 100/m, 5/h, 1/d or 3/10s")
    return {"rate": int(match[1]), "period": timedelta(**{unit: int(match[2] or 1)})}


def _task_id(text: str) -> UUID:
    try:
        return UUID(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a task's id, as `tasks list` shows them") from None


def _chosen(ids: list[UUID], actor: str | None, queue: str | None, **options: Any) -> QuerySet[Task]:
    if missing := set(ids) - set(Task.objects.filter(pk__in=ids).values_list("pk", flat=True)):
        raise CommandError(f"There is no task {missing.pop()}.")
    filters = {"pk__in": ids, "actor": actor, "queue": queue and _known("queue", queue)}
    return Task.objects.filter(**{name: value for name, value in filters.items() if value})


def _known(scope: str, name: str) -> str:
    if name not in (known := counts.known_names(scope)):
        raise CommandError(f"There is no {scope} {name!r}. The {scope}s are {', '.join(known)}.")
    return name
