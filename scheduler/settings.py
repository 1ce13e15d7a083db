"""The scheduler's settings with their defaults. A Django project of your own imports them all into its settings."""

# Modules that hold actors, beside each app's `actors` and `tasks`.
JOBMILL_ACTOR_MODULES: list[str] = []

# The processes that `rundramatiq` starts, and how many tasks each runs at once.
WORKER_PROCESSES = 2
WORKER_THREADS = 8

# A worker that is silent for this long is taken for dead, and its tasks run elsewhere.
TASK_LEASE_SECONDS = 15.0
# How often the leader looks for expired leases, due tasks and wake-ups that were lost.
TASK_SWEEP_SECONDS = 1.0
# How long a worker that is told to stop lets its tasks finish.
TASK_DRAIN_SECONDS = 20.0
# The most tasks that a process holds beyond its threads, while they prove short. A crash can repeat them.
TASK_CLAIM_AHEAD = 100
# How long succeeded and cancelled tasks are kept, and with them their idempotency keys.
TASK_RETENTION_DAYS = 7.0
# The most ids that the first release's `scheduler.hints.put` keeps for one queue.
TASK_WINDOW = 10_000

# What elects the leader: "postgres", or "kubernetes" with the Lease of this name and namespace.
LEADER_ELECTION = "postgres"
LEADER_LEASE_NAME = "jobmill-leader"
LEADER_LEASE_NAMESPACE = "jobmill"

# What tells workers that a queue has work. Empty means the Redis of REDIS_URL.
BROKER_URL = ""
REDIS_URL = "redis://localhost:6379/0"
REDIS_SENTINELS: list[tuple[str, int]] = []
REDIS_SENTINEL_MASTER = "mymaster"
REDIS_SENTINEL_USERNAME = ""
REDIS_SENTINEL_PASSWORD = ""
REDIS_CLUSTER = False

DRAMATIQ_BROKER = {
    "BROKER": "scheduler.broker.durable.DurableBroker",
    # TaskMiddleware comes first, so that it is the last to see a message after its actor has run.
    "MIDDLEWARE": ["scheduler.worker.middleware.TaskMiddleware", "dramatiq.middleware.CurrentMessage"],
}
# django-dramatiq builds the broker and finds `tasks` modules. Its own task table is not used.
MIGRATION_MODULES = {"django_dramatiq": None}
