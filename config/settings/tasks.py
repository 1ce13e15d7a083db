"""Actors, workers, leases and how long history is kept. `scheduler.settings` explains each default."""

from config import env
from scheduler import settings as _default

JOBMILL_ACTOR_MODULES = env.words("JOBMILL_ACTOR_MODULES")

WORKER_PROCESSES = env.number("WORKER_PROCESSES", _default.WORKER_PROCESSES, least=1)
WORKER_THREADS = env.number("WORKER_THREADS", _default.WORKER_THREADS, least=1)

TASK_LEASE_SECONDS = env.number("TASK_LEASE_SECONDS", _default.TASK_LEASE_SECONDS, least=1)
TASK_SWEEP_SECONDS = env.number("TASK_SWEEP_SECONDS", _default.TASK_SWEEP_SECONDS, least=0.05, most=60)
TASK_DRAIN_SECONDS = env.number("TASK_DRAIN_SECONDS", _default.TASK_DRAIN_SECONDS)
TASK_CLAIM_AHEAD = env.number("TASK_CLAIM_AHEAD", _default.TASK_CLAIM_AHEAD, most=1_000)
TASK_RETENTION_DAYS = env.number("TASK_RETENTION_DAYS", _default.TASK_RETENTION_DAYS, least=0.01, most=36_500)
TASK_WINDOW = env.number("TASK_WINDOW", _default.TASK_WINDOW, least=10)

LEADER_ELECTION = env.choice("LEADER_ELECTION", _default.LEADER_ELECTION, ("postgres", "kubernetes"))
LEADER_LEASE_NAME = env.text("LEADER_LEASE_NAME", _default.LEADER_LEASE_NAME)
LEADER_LEASE_NAMESPACE = env.text("LEADER_LEASE_NAMESPACE", _default.LEADER_LEASE_NAMESPACE)

# These are django-dramatiq's own settings.
DRAMATIQ_BROKER = _default.DRAMATIQ_BROKER | {
    "MIDDLEWARE": [*_default.DRAMATIQ_BROKER["MIDDLEWARE"], *env.words("DRAMATIQ_MIDDLEWARE")]
}
DRAMATIQ_AUTODISCOVER_MODULES = env.words("DRAMATIQ_AUTODISCOVER_MODULES", "tasks")
DRAMATIQ_IGNORED_MODULES = env.words("DRAMATIQ_IGNORED_MODULES")
DRAMATIQ_ENCODER = env.text("DRAMATIQ_ENCODER", "dramatiq.JSONEncoder")
MIGRATION_MODULES = _default.MIGRATION_MODULES
