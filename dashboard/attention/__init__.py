"""What needs attention, most urgent first. The overview and `jobmill status` both show this list."""

from collections.abc import Sequence
from datetime import datetime

from dashboard.attention import feeds, listings, outlets, tasks
from dashboard.attention.concern import Concern, Kind
from dashboard.attention.feeds import MOST_FEEDS_SHOWN
from dashboard.attention.outlets import LONGEST_MIRROR_LAG
from dashboard.attention.tasks import LONGEST_SCHEDULER_SILENCE
from importer.delivery.status import DeliveryStatus, every_status
from importer.mirror.status import MirrorStatus, mirror_status
from scheduler.broker import waking
from scheduler.store import counts

__all__ = [
    "LONGEST_MIRROR_LAG",
    "LONGEST_SCHEDULER_SILENCE",
    "MOST_FEEDS_SHOWN",
    "Concern",
    "Kind",
    "concerns",
    "current",
    "worker_concerns",
]


def current(now: datetime) -> list[Concern]:
    """Every concern, with each troubled feed named."""
    default, *others = every_status(now)
    mirror = mirror_status(listings.MOST_CHANGES_COUNTED)
    return concerns(now, counts.queue_stats(), default, mirror, other_targets=others, most_feeds=None)


def concerns(
    now: datetime,
    queues: list[counts.QueueStats],
    delivery: DeliveryStatus,
    mirror: MirrorStatus,
    *,
    other_targets: Sequence[DeliveryStatus] = (),
    most_feeds: int | None = MOST_FEEDS_SHOWN,
    broker: waking.Health | None = None,
) -> list[Concern]:
    """For a caller that has read these figures already, to show them."""
    return [
        *tasks.broker_down(broker or waking.health()),
        *tasks.missing_workers(queues),
        *tasks.missing_leader(now),
        *tasks.silent_scheduler(now),
        *tasks.idle_schedules(),
        *(concern for each in (delivery, *other_targets) for concern in outlets.delivery_trouble(each)),
        *feeds.troubled_feeds(now, most_feeds),
        *tasks.dead_letters(queues),
        *outlets.mirror_trouble(mirror),
        *listings.lagging_followers(),
        *listings.deriving_again(),
        *feeds.feeds_not_started(),
    ]


def worker_concerns() -> list[Concern]:
    """Why tasks stand still, for the pages that would otherwise look healthy meanwhile."""
    return list(tasks.missing_workers(counts.queue_stats()))
