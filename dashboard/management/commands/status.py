"""`jobmill status`."""

from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from django.db.models import Count, Q
from django.utils import timezone

from dashboard.attention import concerns
from importer.delivery.status import DeliveryStatus, every_status
from importer.feeds.models import Feed
from importer.listings import rederivation
from importer.listings.followers.registry import backlogs
from importer.listings.models import Listing
from importer.mirror.status import mirror_status
from scheduler.broker import waking
from scheduler.models import Worker
from scheduler.process.console import JobmillCommand, add_json_flag
from scheduler.process.logs import printable
from scheduler.store import counts


class Command(JobmillCommand):
    help = "Show what needs attention, and the counts."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_json_flag(parser)

    def handle(self, as_json: bool, **options: Any) -> None:
        now = timezone.now()
        (delivery, *others), mirror = every_status(now), mirror_status()
        broker = waking.health()
        attention = concerns(now, counts.queue_stats(), delivery, mirror, other_targets=others, broker=broker)
        feeds = Feed.objects.aggregate(
            active=Count("pk", filter=Q(paused=False)),
            paused=Count("pk", filter=Q(paused=True)),
            flagged=Count("pk", filter=~Q(problem="")),
        )
        listings = {"active": Listing.objects.active().count(), "total": Listing.objects.count()}
        tasks = {state.lower(): count for state, count in counts.task_counts().items()}
        workers = Worker.objects.live().count()
        followers, deriving = backlogs(), rederivation.progress()
        if as_json:
            self.write_json(
                {
                    "attention": [asdict(concern) for concern in attention],
                    "feeds": feeds,
                    "listings": listings,
                    "tasks": tasks,
                    "workers": workers,
                    "broker": broker.as_json(),
                    "leader": counts.leader_name(),
                    "lastTickAt": counts.last_tick_at(),
                    "delivery": delivery.as_json(),
                    "targets": {each.target: each.as_json() for each in others},
                    "mirror": mirror.as_json(),
                    "followers": {name: backlog.as_json() for name, backlog in followers.items()},
                    "deriving": deriving and deriving._asdict(),
                }
            )
            return
        self.write_facts(
            {
                "Feeds": _in_words(feeds),
                "Listings": _in_words(listings),
                "Tasks": _in_words(tasks),
                "Workers": workers,
                "Broker": broker.summary(),
                "Delivery": _sending(delivery),
                "Window": delivery.window,
                **{f"To {each.target}": _sending(each) for each in others},
                **{name.capitalize(): backlog.summary() for name, backlog in followers.items()},
                "Mirror": mirror.summary(),
            }
        )
        for concern in attention:
            lines = (f"! {concern.title}", f"  {concern.cause}", f"  $ {concern.command}")
            self.stdout.write("\n".join(["", *map(printable, lines)]))
        if not attention:
            self.stdout.write("\nNothing needs attention.")


def _sending(delivery: DeliveryStatus) -> str:
    quota = "" if delivery.quota is None else f" of {delivery.quota:,}"
    return f"{delivery.pending:,} pending, {delivery.sent:,}{quota} sent today"


def _in_words(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())
