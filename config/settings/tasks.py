"""Workers, leases and how long history is kept."""

from config import env

# Modules that hold your own actors.
JOBMILL_ACTOR_MODULES = env.words("JOBMILL_ACTOR_MODULES")

# The processes that `rundramatiq` starts, and how many tasks each runs at once.
WORKER_PROCESSES = env.number("WORKER_PROCESSES", 2, least=1)
WORKER_THREADS = env.number("WORKER_THREADS", 8, least=1)

# A worker that is silent for this long is taken for dead, and its tasks run elsewhere.
TASK_LEASE_SECONDS = env.number("TASK_LEASE_SECONDS", 15.0, least=1)
# How often the leader looks for expired leases, due tasks and hints that Redis lost.
TASK_SWEEP_SECONDS = env.number("TASK_SWEEP_SECONDS", 1.0, least=0.05, most=60)
# How long a worker that is told to stop lets its tasks finish.
TASK_DRAIN_SECONDS = env.number("TASK_DRAIN_SECONDS", 20.0)
# The most task ids that Redis holds for one queue.
TASK_WINDOW = env.number("TASK_WINDOW", 10_000, least=10)
# How long succeeded and cancelled tasks are kept, and with them their idempotency keys.
TASK_RETENTION_DAYS = env.number("TASK_RETENTION_DAYS", 7.0, least=0.01, most=36_500)

DRAMATIQ_BROKER = {
    "BROKER": "scheduler.broker.durable.DurableBroker",
    "MIDDLEWARE": [
        "scheduler.worker.middleware.TaskMiddleware",
        "dramatiq.middleware.CurrentMessage",
        "dramatiq.middleware.AsyncIO",
    ],
}
# django-dramatiq builds the broker. Its own task table is not used.
MIGRATION_MODULES = {"django_dramatiq": None}
