"""Shares the workers' threads among the targets, so that slow ones cannot take them all."""

from django.db.models import Sum

from importer.delivery.models import DEFAULT, Delivery, Gate, Target
from scheduler.models import Worker

QUEUE = "delivery"
# A target counts as slow if its last request took this long.
SLOW_SECONDS = 2
# Slow targets leave this many threads to the others.
RESERVED = 2


def workers_threads() -> int:
    """The threads of the live workers that send."""
    workers = Worker.objects.live().filter(queues__contains=[QUEUE])
    return int(workers.aggregate(total=Sum("threads", default=0))["total"])


def may_take_one(gate: Gate, in_flight: int) -> bool:
    """A quick target's first request always may. Requests beyond a target's first get half of the threads."""
    if not (in_flight or gate.is_slow) or not Target.objects.exclude(name=DEFAULT).exists():
        return True
    if not (total := workers_threads()):
        return True
    busy = Delivery.objects.unfiled().with_liveness().filter(is_live=True).count()
    return bool(busy < max(1, total // 2 if in_flight else total - RESERVED))
