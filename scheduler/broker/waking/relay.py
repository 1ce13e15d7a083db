"""A waker whose own threads talk to the broker, so that a slow or frozen broker holds up no sender and no worker."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from contextlib import closing, suppress
from functools import partial

from scheduler.broker.waking.interface import Waker

# How long a thread pauses after a failure, and how often an idle one looks whether it should end.
PAUSE_SECONDS = 1.0
# The longest that a process waits for its first wake-up to leave, and for its last.
FLUSH_SECONDS = 2.0


class Link(ABC):
    """One thread's connection to a broker. After an exception it is closed, and another is made."""

    @abstractmethod
    def send(self, queue: str) -> None: ...

    @abstractmethod
    def receive(self, queue: str) -> Collection[str]:
        """Block for some seconds at most, and give the queues that were woken. A broadcast ignores `queue`."""

    @abstractmethod
    def check(self) -> None:
        """Raise unless wake-ups can pass."""

    def acknowledge(self) -> None:  # noqa: B027
        """Called after each receive that gave a wake-up, once the worker has it."""

    @abstractmethod
    def close(self) -> None: ...


class _Mailbox:
    def __init__(self) -> None:
        self.has_wake_up = threading.Event()
        self.is_watched = threading.Event()


class Relay(Waker):
    """A broadcast reaches every process, so one thread listens for all queues.

    Otherwise a wake-up reaches one process, and each queue has a thread that listens while a worker waits.
    """

    def __init__(self, connect: Callable[[], Link], *, is_broadcast: bool) -> None:
        self._connect = connect
        self._is_broadcast = is_broadcast
        self._changed = threading.Condition()
        # Each queue once, however often it was woken while the last wake-up was on its way.
        self._unsent: dict[str, None] = {}
        self._is_sending = False
        self._mailboxes: dict[str, _Mailbox] = {}
        self._threads: dict[str, threading.Thread] = {}
        # The error of each thread that cannot reach the broker.
        self._failures: dict[str, Exception] = {}
        self._is_closed = threading.Event()

    def wake(self, queue: str) -> None:
        with self._changed:
            self._unsent[queue] = None
            self._changed.notify_all()
            if self._start("Sending wake-ups", self._send):
                # A command may end at once, and connecting needs threads, which an ending process cannot start.
                self._flush()
        self._raise_any_failure()

    def wait(self, queue: str, seconds: float) -> bool:
        with self._changed:
            mailbox = self._mailboxes.get(queue) or self._mailboxes.setdefault(queue, _Mailbox())
            if self._is_broadcast:
                self._start("Listening for wake-ups", self._listen_to_all)
            else:
                self._start(f"Listening for {queue}", partial(self._listen_to_one, queue))
        self._raise_any_failure()
        mailbox.is_watched.set()
        is_woken = mailbox.has_wake_up.wait(seconds)
        mailbox.is_watched.clear()
        if is_woken:
            mailbox.has_wake_up.clear()
        return is_woken

    def check(self) -> None:
        with closing(self._connect()) as link:
            link.check()

    def close(self) -> None:
        deadline = time.monotonic() + FLUSH_SECONDS
        with self._changed:
            self._flush()
            self._is_closed.set()
            self._changed.notify_all()
        for thread in list(self._threads.values()):
            thread.join(max(0, deadline - time.monotonic()))

    def _send(self, link: Link) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._unsent or self._is_closed.is_set(), PAUSE_SECONDS)
            queues, self._unsent = self._unsent, {}
            self._is_sending = bool(queues)
        try:
            for queue in list(queues):
                link.send(queue)
                del queues[queue]
        finally:
            with self._changed:
                self._unsent, self._is_sending = queues | self._unsent, False
                self._changed.notify_all()

    def _listen_to_all(self, link: Link) -> None:
        for queue in link.receive(""):
            if mailbox := self._mailboxes.get(queue):
                mailbox.has_wake_up.set()

    def _listen_to_one(self, queue: str, link: Link) -> None:
        mailbox = self._mailboxes[queue]
        if mailbox.is_watched.wait(PAUSE_SECONDS) and link.receive(queue):
            is_busy = not mailbox.is_watched.is_set()
            mailbox.is_watched.clear()
            mailbox.has_wake_up.set()
            if is_busy:  # The worker has filled up since it asked, and another may be idle.
                link.send(queue)
            link.acknowledge()

    def _start(self, activity: str, step: Callable[[Link], None]) -> bool:
        """Start the thread unless it runs, and say whether it was started."""
        if activity in self._threads:
            return False
        thread = threading.Thread(target=self._repeat, args=(activity, step), name=activity, daemon=True)
        thread.start()
        self._threads[activity] = thread
        return True

    def _repeat(self, activity: str, step: Callable[[Link], None]) -> None:
        while not self._is_closed.is_set():
            link, has_worked, connected_at = None, False, time.monotonic()
            try:
                link = self._connect()
                if activity in self._failures:
                    link.check()
                    del self._failures[activity]
                while not self._is_closed.is_set():
                    step(link)
                    has_worked = time.monotonic() - connected_at > PAUSE_SECONDS
            except Exception as error:
                # A connection that has merely gone stale is replaced at once, and is no outage.
                if not has_worked:
                    with self._changed:
                        self._failures[activity] = error
                        self._changed.notify_all()
            if link:
                with suppress(Exception):
                    link.close()
            if not has_worked:
                self._is_closed.wait(PAUSE_SECONDS)

    def _flush(self) -> None:
        self._changed.wait_for(
            lambda: self._failures or not (self._unsent or self._is_sending), FLUSH_SECONDS
        )

    def _raise_any_failure(self) -> None:
        for error in list(self._failures.values()):
            raise ConnectionError(str(error) or repr(error))
