"""The events that wait for a target, and which of them is next."""

from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from itertools import chain, islice

from django.db.models import QuerySet

from importer.delivery.errors import Refused
from importer.delivery.models import Delivery, Target
from importer.publish.push import comparing, preparing
from importer.publish.push.models import Entry, Event

# One turn passes over at most this many entries that turn out to need no request.
MOST_SKIPPED = 100
# With these the partner turns away every request, so trying another event would show nothing more.
TURNED_AWAY = (429, 503)


class EventOutbox:
    """The `Outbox` of a push. Its names are the ids of listings, and closings are urgent."""

    def __init__(self, target: Target) -> None:
        self.target, self.problem = target, ""
        try:
            self.channel = comparing.channel_of(target)
        except Refused as refusal:
            self.problem = str(refusal)
        records = Delivery.objects.of(target.name).unfiled().with_liveness().order_by("retry_at", "pk")
        self._records = {record.filename: record for record in records.defer("payload", "response_body")}
        self._due = Entry.objects.filter(target=target, due__isnull=False)
        closed = self._due.filter(due=Event.CLOSED, listing_id__in=self._records)
        closed_at = dict(closed.values_list("listing_id", "changed_at"))

        self.in_flight: set[str] = set()
        self.retries: dict[str, datetime] = {}
        self._urgent: set[str] = set(closed_at)
        for name, record in self._records.items():
            if record.event == Event.CLOSED.label:
                self._urgent.add(name)
            if record.is_live:
                self.in_flight.add(name)
            elif name in closed_at and not preparing.may_still_arrive(record):
                self.retries[name] = closed_at[name]  # The closing takes the record's place at once.
            else:
                self.retries[name] = record.retry_at or record.started_at
        # A closing whose listing is back in the channel is about to become an ordinary event.
        back = self._due.filter(due=Event.CREATED, listing_id__in=self._urgent)
        self._urgent.difference_update(back.values_list("listing_id", flat=True))

    def count(self) -> int:
        return len(self._records) + self._untried().count()

    def is_empty(self) -> bool:
        return not (self._records or self.in_flight) and self._next_event is None

    def ready_at(self, now: datetime, *, probing: bool) -> datetime | None:
        if self.problem:
            return None
        if self._next_event is not None or (probing and self.retries):
            return now
        return min(self.retries.values(), default=None)

    def urgent_at(self, now: datetime, *, probing: bool) -> datetime | None:
        times = [retry_at for name, retry_at in self.retries.items() if name in self._urgent]
        return now if self._next_event == Event.CLOSED or (probing and times) else min(times, default=None)

    def next_delivery(
        self, now: datetime, *, probing: bool, after_failure: bool, urgent_only: bool
    ) -> Delivery | None:
        due = [name for name, retry_at in self.retries.items() if probing or retry_at <= now]
        urgent = [name for name in due if name in self._urgent]
        others = [] if urgent_only else [name for name in due if name not in self._urgent]
        untried = self._untried().values_list("listing_id", flat=True)
        closings = _first_of(untried.filter(due=Event.CLOSED))
        rest = () if urgent_only else _first_of(untried.exclude(due=Event.CLOSED))
        if after_failure:  # Only another event can show whether the last one or the partner was at fault.
            blameless = [name for name in urgent if self._records[name].response_status in TURNED_AWAY]
            names = chain(closings, blameless, rest, due if not urgent_only else urgent)
        else:
            names = chain(urgent, closings, others, rest)
        prepared = (
            preparing.prepare(self.target, self.channel, name, now, closings_only=urgent_only)
            for name in islice(names, MOST_SKIPPED)
        )
        return next(filter(None, prepared), None)

    def take(self, name: str) -> None:
        self.in_flight.add(name)
        self.retries.pop(name, None)
        vars(self).pop("_next_event", None)

    def first(self, most: int) -> list[tuple[str, str, bool]]:
        under_way = [(name, record.event, name in self._urgent) for name, record in self._records.items()]
        untried = self._untried().values_list("listing_id", "due")[:most]
        rows = under_way + [(name, Event(due or 0).label, due == Event.CLOSED) for name, due in untried]
        return sorted(rows, key=lambda row: (row[0] not in self.in_flight, not row[2]))[:most]

    def why_idle(self) -> str:
        return "Waiting for the API's answer." if self.in_flight else "No events are waiting."

    @cached_property
    def _next_event(self) -> int | None:
        return self._untried().values_list("due", flat=True).first()

    def _untried(self) -> QuerySet[Entry]:
        """The entries whose listing has no record under way, in the order of sending."""
        free = self._due.exclude(listing_id__in={*self._records, *self.in_flight})
        return free.order_by("due", "-listed_at", "-listing_id")


def _first_of(names: QuerySet[Entry, str]) -> Iterator[str]:
    """The query runs only if the turn gets this far."""
    yield from names[:MOST_SKIPPED]
