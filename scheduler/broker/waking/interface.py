"""All that Jobmill asks of a broker."""

from abc import ABC, abstractmethod


class Waker(ABC):
    """A wake-up may be lost, repeated or late, since the leader repeats it for as long as tasks are ready.

    One instance serves all the threads of a process. Any exception means that the broker is away.
    """

    # By how many seconds `wait` may overrun. Shorter waits are slept instead.
    overrun = 0.0

    @abstractmethod
    def wake(self, queue: str) -> None:
        """Wake at least one worker that waits for the queue. That one wakes another if need be."""

    @abstractmethod
    def wait(self, queue: str, seconds: float) -> bool:
        """Block until a wake-up comes, which gives True, or for that long, which is a second at most."""

    @abstractmethod
    def check(self) -> None:
        """Raise unless the broker answers."""

    @abstractmethod
    def close(self) -> None:
        """Send what is still to be sent, if that is quick, and give up the connections."""
