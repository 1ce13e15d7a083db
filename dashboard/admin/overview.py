"""The first page: is it working, and if not, why?"""

from datetime import datetime
from typing import Any

from dashboard.admin import overview_charts
from dashboard.admin.sections.sources.figures import active_listings, kept_from_readers, state_of
from dashboard.admin.shared.actions import action
from dashboard.admin.shared.lists import estimated_count
from dashboard.admin.shared.reporting import Result
from dashboard.attention import concerns
from importer.delivery.status import every_status
from importer.feeds.history import totals_by_source
from importer.feeds.models import Feed
from importer.listings.models import Listing
from importer.mirror.actors import send_sync
from importer.mirror.status import mirror_status
from scheduler.models import Task, Worker
from scheduler.store import counts
from scheduler.store.states import State

# The overview shows a part of each of these pages.
PERMISSIONS = ("delivery.view_delivery", "feeds.view_feed", "scheduler.view_task")
MOST_SOURCES = 10
MOST_RUNNING = 8
MOST_COUNTED = 200_000
MOST_DUE_COUNTED = 5_000


@action(Task, "Sync now", "sync", "scheduler.change_task", on_records=False)
def sync_mirror(_: str) -> Result:
    send_sync()
    return Result("Asked a worker to bring the mirror up to date.")


def overview(now: datetime) -> dict[str, Any]:
    targets, mirror = every_status(now), mirror_status(MOST_DUE_COUNTED)
    delivery, *other_targets = targets
    feeds = {
        feed.name: feed
        for feed in Feed.objects.only(
            "name", "paused", "is_sample", "problem", "failures", "last_success_at", "open_listings"
        )
    }
    queues = counts.queue_stats()
    attention = concerns(now, queues, delivery, mirror, other_targets=other_targets)
    by_day = overview_charts.listings_by_day(now)
    return {
        "concerns": [(concern, feeds.get(concern.subject)) for concern in attention],
        "active_listings": _active_listings(),
        "today": by_day.columns[-1].values,
        "active_feeds": sum(not feed.paused for feed in feeds.values()),
        "paused_feeds": sum(feed.paused and not feed.is_sample for feed in feeds.values()),
        "workers": Worker.objects.live().count(),
        "tasks": counts.task_counts(),
        "delivery": delivery,
        "deliveries": {
            "targets": len(targets),
            **{
                name: sum(getattr(each, name) for each in targets)
                for name in ("sent", "pending", "failed", "paused")
            },
        },
        "mirror": mirror,
        "by_day": by_day,
        "by_hour": overview_charts.attempts_by_hour(now),
        "ramp": overview_charts.warm_up(now),
        "ramp_heading": "Warm-up ramp" + (f" of {delivery.target}" if other_targets else ""),
        "running": Task.objects.filter(state=State.PROCESSING).order_by("run_at")[:MOST_RUNNING],
        "queues": queues,
        **_sources(feeds),
    }


def _active_listings() -> str:
    """Counting is exact while it is quick. Past that, the planner's statistics are near enough."""
    active = Listing.objects.active()
    estimate = estimated_count(active)
    return f"≈ {round(estimate, -3):,}" if estimate > MOST_COUNTED else f"{active.count():,}"


def _sources(feeds: dict[str, Feed]) -> dict[str, Any]:
    totals = totals_by_source()
    imported = [feed for feed in feeds.values() if feed.name in totals]
    unseen = kept_from_readers()
    largest = sorted(imported, key=lambda feed: -active_listings(feed, unseen))[:MOST_SOURCES]
    rows = [
        {
            "feed": feed,
            "state": state_of(feed),
            "active": active_listings(feed, unseen),
            "seconds": sums["duration"] / sums["imports"] / 1000,
            **sums,
        }
        for feed in largest
        for sums in [totals[feed.name]]
    ]
    return {"sources": rows, "source_count": len(imported)}
