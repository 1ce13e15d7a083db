"""Celery on Redis, with its results in PostgreSQL."""

import os

from celery import Celery

from benchmarks.speed.contenders import plain_django
from benchmarks.speed.contenders.task import body, drive

if __name__ == "__main__":
    del os.environ["DJANGO_SETTINGS_MODULE"]  # With it, Celery would reconnect after every task.
    plain_django.configure("django_celery_results")
    app = Celery(broker=os.environ["REDIS_URL"].replace("unix:", "redis+socket:"), backend="django-db")
    task = app.task(body)
    drive(
        install=plain_django.migrate,
        send=task.delay,
        work=lambda threads: app.worker_main(
            ["worker", "--pool=threads", f"--concurrency={threads}", f"--hostname={os.getpid()}"]
        ),
    )
