"""One thing that needs attention."""

from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    NO_WORKER = "no_worker"
    NO_LEADER = "no_leader"
    UNSERVED_QUEUE = "unserved_queue"
    PAUSED_QUEUE = "paused_queue"
    REDIS_DOWN = "redis_down"
    BROKER_DOWN = "broker_down"
    SILENT_SCHEDULER = "silent_scheduler"
    SCHEDULE = "schedule"
    FEED = "feed"
    MORE_FEEDS = "more_feeds"
    DEAD_LETTERS = "dead_letters"
    DELIVERY = "delivery"
    FAILED_DELIVERIES = "failed_deliveries"
    FOLLOWER = "follower"
    DERIVING = "deriving"
    MIRROR = "mirror"
    FEEDS_NOT_STARTED = "feeds_not_started"


@dataclass(frozen=True)
class Concern:
    """Its kind and subject identify it for as long as it lasts, whatever the counts in its words."""

    kind: Kind
    title: str
    cause: str
    command: str  # What mends it, or shows more, in a terminal.
    subject: str = ""  # The name of the feed, queue, schedule, target or follower.
