"""`jobmill tasks`."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.core.management import CommandError
from django.db.models import QuerySet

from scheduler import control
from scheduler.models import Task
from scheduler.process.console import CommandGroup, add_json_flag, positive_int
from scheduler.store import counts
from scheduler.store.states import State


class Command(CommandGroup):
    help = "List, retry, discard and cancel tasks. Pause and resume queues."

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
        control.pause_queue(_known_queue(queue))
        self.stdout.write(f"Paused the queue {queue}.")

    def resume(self, queue: str, **options: Any) -> None:
        """Let a paused queue work again."""
        control.resume_queue(_known_queue(queue))
        self.stdout.write(f"Resumed the queue {queue}.")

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


def _task_id(text: str) -> UUID:
    try:
        return UUID(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a task's id, as `tasks list` shows them") from None


def _chosen(ids: list[UUID], actor: str | None, queue: str | None, **options: Any) -> QuerySet[Task]:
    if missing := set(ids) - set(Task.objects.filter(pk__in=ids).values_list("pk", flat=True)):
        raise CommandError(f"There is no task {missing.pop()}.")
    filters = {"pk__in": ids, "actor": actor, "queue": queue and _known_queue(queue)}
    return Task.objects.filter(**{name: value for name, value in filters.items() if value})


def _known_queue(name: str) -> str:
    known = [queue.name for queue in counts.queue_stats()]
    if name not in known:
        raise CommandError(f"There is no queue {name!r}. The queues are {', '.join(known)}.")
    return name
