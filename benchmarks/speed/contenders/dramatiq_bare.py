"""Dramatiq on Redis with its defaults. It stores nothing of a task that has run."""

import os
import signal

import dramatiq
from dramatiq.brokers.redis import RedisBroker

from benchmarks.speed.contenders.task import body, drive


def work(threads: int) -> None:
    dramatiq.get_broker().emit_after("process_boot")
    dramatiq.Worker(dramatiq.get_broker(), worker_threads=threads).start()
    signal.pause()


if __name__ == "__main__":
    dramatiq.set_broker(RedisBroker(url=os.environ["REDIS_URL"]))
    drive(send=dramatiq.actor(body).send, work=work)
