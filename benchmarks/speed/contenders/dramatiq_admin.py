"""django-dramatiq, whose AdminMiddleware keeps a row for each task."""

import os

import dramatiq

from benchmarks.speed.contenders import plain_django
from benchmarks.speed.contenders.dramatiq_bare import work
from benchmarks.speed.contenders.task import body, drive

MIDDLEWARE = [
    "dramatiq.middleware.TimeLimit",
    "dramatiq.middleware.Retries",
    "django_dramatiq.middleware.AdminMiddleware",
    "django_dramatiq.middleware.DbConnectionsMiddleware",
]

if __name__ == "__main__":
    broker = {"BROKER": "dramatiq.brokers.redis.RedisBroker", "OPTIONS": {"url": os.environ["REDIS_URL"]}}
    plain_django.configure("django_dramatiq", DRAMATIQ_BROKER=broker | {"MIDDLEWARE": MIDDLEWARE})
    drive(install=plain_django.migrate, send=dramatiq.actor(body).send, work=work)
