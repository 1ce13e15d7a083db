"""What needs attention, most urgent first. The overview and `jobmill status` both show this list."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from django.db.models import Q
from django.template.defaultfilters import pluralize
from django.utils.timesince import timesince
from redis import RedisError

from importer.delivery.status import DeliveryStatus
from importer.feeds.models import Feed, Problem
from importer.mirror.status import MirrorStatus
from scheduler.broker import redis_client
from scheduler.broker.registry import URGENT_QUEUES, actors
from scheduler.models import Schedule
from scheduler.store import counts
from scheduler.store.states import State

LONGEST_SCHEDULER_SILENCE = timedelta(minutes=3)
LONGEST_MIRROR_LAG = timedelta(minutes=2)
MOST_FEEDS_SHOWN = 10


class Kind(StrEnum):
    NO_WORKER = "no_worker"
    UNSERVED_QUEUE = "unserved_queue"
    PAUSED_QUEUE = "paused_queue"
    REDIS_DOWN = "redis_down"
    SILENT_SCHEDULER = "silent_scheduler"
    SCHEDULE = "schedule"
    FEED = "feed"
    MORE_FEEDS = "more_feeds"
    DEAD_LETTERS = "dead_letters"
    DELIVERY = "delivery"
    MIRROR = "mirror"
    FEEDS_NOT_STARTED = "feeds_not_started"


@dataclass(frozen=True)
class Concern:
    kind: Kind
    title: str
    cause: str
    command: str  # What mends it, or shows more, in a terminal.
    subject: str = ""  # The name of the feed or queue.


def concerns(
    now: datetime, queues: list[counts.QueueStats], delivery: DeliveryStatus, mirror: MirrorStatus
) -> list[Concern]:
    return [
        *_redis(),
        *_workers(queues),
        *_scheduler(now),
        *_schedules(),
        *_delivery(delivery),
        *_feeds(),
        *_dead_letters(queues),
        *_mirror(mirror),
        *_first_start(),
    ]


def worker_concerns() -> list[Concern]:
    """Why tasks stand still, for the pages that would otherwise look healthy meanwhile."""
    return list(_workers(counts.queue_stats()))


def _redis() -> Iterator[Concern]:
    try:
        redis_client.client().ping()
    except RedisError as error:
        cause = f"{str(error).rstrip('.')}. Tasks are safe in PostgreSQL, and wait for it."
        yield Concern(Kind.REDIS_DOWN, "Redis does not answer", cause, "jobmill status")


def _workers(queues: list[counts.QueueStats]) -> Iterator[Concern]:
    served = counts.workers_by_queue()
    if not served:
        yield Concern(Kind.NO_WORKER, "No worker is running", "Tasks wait until one starts.", "jobmill up")
        return
    for queue in queues:
        if not (ready := queue.tasks[State.ENQUEUED]):
            continue
        name, cause = queue.name, f"{ready:,} task{pluralize(ready, ' waits,s wait')} in it."
        if queue.paused:
            title = f"The queue {name} is paused"
            yield Concern(Kind.PAUSED_QUEUE, title, cause, f"jobmill tasks resume {name}", name)
        elif name not in served:
            title = f"No worker serves the queue {name}"
            yield Concern(Kind.UNSERVED_QUEUE, title, cause, f"jobmill rundramatiq --queues {name}", name)


def _scheduler(now: datetime) -> Iterator[Concern]:
    ticked_at = counts.last_tick_at()
    if not ticked_at or now - ticked_at > LONGEST_SCHEDULER_SILENCE:
        last = f"Its last tick was {timesince(ticked_at, now)} ago" if ticked_at else "It has sent no tick"
        cause = f"{last}, so no feed is imported on time."
        yield Concern(Kind.SILENT_SCHEDULER, "The scheduler is silent", cause, "jobmill runscheduler")


def _schedules() -> Iterator[Concern]:
    """Imports and deliveries start from the schedules of the urgent queues, so a pause there stops them."""
    vital = [name for name, actor in actors().items() if actor.queue_name in URGENT_QUEUES]
    idle = Schedule.objects.filter(Q(paused=True, name__in=vital) | (Q(paused=False) & ~Q(error="")))
    for name, paused, error in idle.values_list("name", "paused", "error"):
        title = f"The schedule {name} {'is paused' if paused else 'creates no tasks'}"
        cause = "Its work waits until you resume it in the dashboard." if paused else error
        yield Concern(Kind.SCHEDULE, title, cause, "jobmill tasks list", name)


def _delivery(delivery: DeliveryStatus) -> Iterator[Concern]:
    if delivery.blocked and not delivery.paused:
        cause = delivery.waiting or ""
        yield Concern(Kind.DELIVERY, "The delivery is blocked", cause, "jobmill delivery check")


def _mirror(mirror: MirrorStatus) -> Iterator[Concern]:
    if mirror.last_error or mirror.lag_seconds > LONGEST_MIRROR_LAG.total_seconds():
        yield Concern(Kind.MIRROR, "The MongoDB mirror is behind", mirror.summary(), "jobmill mirror sync")
    elif mirror.rejected:
        title = f"MongoDB rejected {mirror.rejected:,} document{pluralize(mirror.rejected)}"
        yield Concern(Kind.MIRROR, title, mirror.rejections[0].reason, "jobmill mirror verify")


def _feeds() -> Iterator[Concern]:
    troubled = Feed.objects.filter(paused=False).exclude(problem="").order_by("-failures", "name")
    feeds = list(troubled.values_list("name", "problem", "last_error"))
    for name, problem, last_error in feeds[:MOST_FEEDS_SHOWN]:
        cause = {
            Problem.FAILING: last_error,
            Problem.EMPTY: "It answers, but lists nothing.",
            Problem.SHRUNK: "They close once its imports have agreed for a day.",
        }[Problem(problem)]
        title = f"The feed {name} {Problem(problem).label.lower()}"
        yield Concern(Kind.FEED, title, cause, f"jobmill feeds run {name}", name)
    if more := len(feeds[MOST_FEEDS_SHOWN:]):
        title = f"{more:,} more feed{pluralize(more, ' has,s have')} a problem"
        yield Concern(Kind.MORE_FEEDS, title, "The list of feeds gives each cause.", "jobmill feeds list")


def _dead_letters(queues: list[counts.QueueStats]) -> Iterator[Concern]:
    if failed := sum(queue.tasks[State.FAILED] for queue in queues):
        title = f"{failed:,} dead letter{pluralize(failed)}"
        cause = "A task that failed for good stays until you retry or discard it."
        yield Concern(Kind.DEAD_LETTERS, title, cause, "jobmill tasks list --state failed")


def _first_start() -> Iterator[Concern]:
    real = Feed.objects.filter(is_sample=False)
    if not real.filter(paused=False).exists() and (waiting := real.filter(last_import_at=None).count()):
        title = f"{waiting:,} feed{pluralize(waiting, ' is,s are')} paused"
        cause = "Nothing is fetched from anyone until you say so."
        yield Concern(Kind.FEEDS_NOT_STARTED, title, cause, "jobmill feeds resume --all")
