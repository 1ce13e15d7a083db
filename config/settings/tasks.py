"""Workers, leases and how long history is kept."""

from config import env

JOBMILL_ACTOR_MODULES = env.words("JOBMILL_ACTOR_MODULES")

WORKER_PROCESSES = env.number("WORKER_PROCESSES", 2, least=1)
WORKER_THREADS = env.number("WORKER_THREADS", 8, least=1)

TASK_LEASE_SECONDS = env.number("TASK_LEASE_SECONDS", 15.0, least=1)
TASK_SWEEP_SECONDS = env.number("TASK_SWEEP_SECONDS", 1.0, least=0.05, most=60)
TASK_DRAIN_SECONDS = env.number("TASK_DRAIN_SECONDS", 20.0)
TASK_WINDOW = env.number("TASK_WINDOW", 10_000, least=10)
TASK_RETENTION_DAYS = env.number("TASK_RETENTION_DAYS", 7.0, least=0.01, most=36_500)

DRAMATIQ_BROKER = {
    "BROKER": "scheduler.broker.DurableBroker",
    "MIDDLEWARE": ["scheduler.middleware.TaskMiddleware", "dramatiq.middleware.CurrentMessage"],
}
# django-dramatiq builds the broker. Its own task table is not used.
MIGRATION_MODULES = {"django_dramatiq": None}
