"""A follower is a name, a cursor and a function that takes a batch of changes."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import dramatiq
from django.db.models import Model, QuerySet

from importer.listings.changes import Backlog, Changes, backlog_after, changes_after
from importer.listings.followers.models import Position
from scheduler.errors import Defer
from scheduler.running import current_run, fenced, report_progress

# A task with a long backlog gives up its thread this often, so that other tasks get a turn.
TURN_SECONDS = 30
# A task waits this long for more changes before it ends, so that one task serves a whole burst of them.
PAUSE_SECONDS = 1
# A batch ends early once its descriptions reach this size, which bounds a follower's memory.
BATCH_BYTES = 16_000_000


@dataclass(frozen=True)
class Follower:
    """Calls `handle` with every change to a listing, in the order of commits.

    `handle` runs in the transaction that moves the cursor, so what it writes to PostgreSQL takes effect
    exactly once. It may change listings under `listings_lock()`. It is then given those changes too, so it
    must write only what differs.
    """

    name: str
    # It is None only in a subclass that takes its batches itself, in `batches`.
    handle: Callable[[Changes], object] | None
    batch_size: int = 1_000
    # The fields of each listing that `handle` reads. None loads them all.
    fields: tuple[str, ...] | None = None
    # Whether a command that changes listings catches this follower up before it returns.
    runs_in_commands: bool = False
    # A follower that is off is never woken and has no backlog.
    is_on: bool = True

    def cursor_row(self) -> tuple[type[Model], object]:
        """The model and the primary key of the row whose `cursor` column holds this follower's place."""
        return Position, self.name

    def cursor(self) -> int:
        return self._rows().values_list("cursor", flat=True).first() or 0

    def backlog(self, most: int | None = None) -> Backlog:
        return backlog_after(self.cursor(), most)

    def changes_after(self, cursor: int) -> Changes:
        return changes_after(cursor, self.batch_size, most_bytes=BATCH_BYTES, fields=self.fields)

    def step(self, *, wait: bool = True) -> int:
        """Handle one batch, and return its size.

        Returns 0 if nothing is due or, without `wait`, if another process is handling a batch.
        """
        self._create_row()
        with fenced():
            locked = self._rows().select_for_update(skip_locked=not wait, no_key=True)
            if (cursor := locked.values_list("cursor", flat=True).first()) is None:
                return 0
            # A batch is empty if all its listings changed again while it was read. They come later.
            while not (changes := self.changes_after(cursor)).entries:
                if changes.cursor == cursor:
                    return 0
                cursor = changes.cursor
            assert self.handle
            self.handle(changes)
            self._rows().update(cursor=changes.cursor)
        return len(changes.entries)

    def batches(self, *, wait: bool = True) -> Iterator[int]:
        """Handle batches until nothing is due, and yield the size of each."""
        while size := self.step(wait=wait):
            yield size

    def catch_up(self) -> int:
        """Handle everything that is due in this process, and return the number of changes."""
        return sum(self.batches())

    def move_to(self, cursor: int) -> None:
        """Pass `last_sequence()` to follow only what changes from now on."""
        self._create_row()
        self._rows().update(cursor=cursor)

    def rebuild(self) -> None:
        """Make every listing due again. Never call it under `listings_lock()`, which a batch may wait for."""
        self.move_to(0)

    def forget(self) -> None:
        """Delete the cursor of a follower that no longer exists."""
        self._rows().delete()

    def message(self) -> dramatiq.Message[Any]:
        """The message of the task that calls `work`."""
        return task_message("follow_changes", "default", self.name, key=f"follow:{self.name}")

    def send_task(self) -> None:
        """Send the follower's task, unless it is waiting or running already."""
        dramatiq.get_broker().enqueue(self.message())

    def work(self) -> int:
        """The body of the follower's task."""
        done, end_of_turn = 0, time.monotonic() + TURN_SECONDS
        for size in self.batches(wait=False):
            done += size
            report_progress(done, text="changes handled")
            if current_run() and time.monotonic() > end_of_turn:
                raise Defer(0, "Catching up")
        # No second task can be sent while this one lives, so it stays for as long as more is likely.
        if current_run() and self.expects_more(done):
            raise Defer(PAUSE_SECONDS, "Watching for changes")
        return done

    def expects_more(self, done: int) -> bool:
        """Whether the task should look again shortly, after a turn that handled `done` changes."""
        return bool(done or self.backlog(most=1).due)

    def _rows(self) -> QuerySet[Any]:
        model, key = self.cursor_row()
        return model._default_manager.filter(pk=key)

    def _create_row(self) -> None:
        model, key = self.cursor_row()
        model._default_manager.get_or_create(pk=key)


def task_message(actor_name: str, queue_name: str, *args: object, key: str) -> dramatiq.Message[Any]:
    """It names the actor, so that a process that only wakes a follower need not import what runs it."""
    return dramatiq.Message(queue_name, actor_name, args, {}, {"no_overlap_key": key})
