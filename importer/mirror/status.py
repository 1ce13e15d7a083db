"""Where the mirror stands. It asks PostgreSQL alone, so it answers at once while MongoDB is away."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db.models import Count, Min
from django.utils import timezone

from importer.listings.changes import backlog_after
from importer.mirror.models import Collection, Mark, Progress, Rejection

MOST_REJECTIONS_SHOWN = 10


@dataclass(frozen=True)
class MirrorStatus:
    enabled: bool
    due: int = 0
    is_capped: bool = False  # More may be due than were counted.
    lag_seconds: float = 0  # How long the oldest due document has waited.
    last_error: str | None = None  # It is cleared once MongoDB answers again.
    reached_at: datetime | None = None
    rejected: int = 0
    rejections: list[Rejection] = field(default_factory=list)  # The latest few.

    def summary(self) -> str:
        if not self.enabled:
            return "off"
        due = f"{'at least ' if self.is_capped else ''}{self.due:,}"
        parts = [f"{due} due, {self.lag_seconds:,.0f} s behind" if self.due else "up to date"]
        if self.rejected:
            parts.append(f"{self.rejected:,} rejected")
        return "; ".join(filter(None, [*parts, self.last_error]))

    def as_json(self) -> dict[str, Any]:
        return {
            "enabled": self.enabled,
            "due": self.due,
            "lagSeconds": round(self.lag_seconds, 1),
            "lastError": self.last_error,
            "reachedAt": self.reached_at,
            "rejected": self.rejected,
            "rejections": [
                {"collection": one.collection, "key": one.key, "reason": one.reason}
                for one in self.rejections
            ],
        }


def mirror_status(most: int | None = None) -> MirrorStatus:
    """With `most`, counting stops after that many rows of each table, for a caller that must be quick."""
    if not settings.MONGODB_URI:
        return MirrorStatus(enabled=False)
    progress = Progress.objects.in_bulk()
    oldest = Mark.objects.order_by("pk").values("pk")
    counted = Mark.objects.filter(pk__in=oldest[:most]) if most else Mark.objects.all()
    marks = counted.values("collection").annotate(due=Count("key", distinct=True), since=Min("marked_at"))
    backlogs = list(marks.values_list("due", "since"))
    of_listings = progress.get(Collection.LISTINGS, Progress())
    listings = backlog_after(of_listings.cursor, most)
    if listings.since:
        # A full copy makes old listings due, but they have waited only since it began.
        backlogs.append((listings.due, max(listings.since, of_listings.started_at or listings.since)))
    now = timezone.now()
    rejections = Rejection.objects.order_by("-rejected_at")
    return MirrorStatus(
        enabled=True,
        due=sum(due for due, _ in backlogs),
        is_capped=listings.is_capped or bool(most and oldest[most - 1 :].exists()),
        lag_seconds=max([0, *((now - since).total_seconds() for _, since in backlogs)]),
        last_error=next((row.error for row in progress.values() if row.error), None),
        reached_at=max((row.reached_at for row in progress.values() if row.reached_at), default=None),
        rejected=rejections.count(),
        rejections=list(rejections[:MOST_REJECTIONS_SHOWN]),
    )
