"""The metrics. Each is read from PostgreSQL at the scrape, so every web process gives the same figures."""

import math
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from django.db.models import Sum
from django.utils import timezone
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
    SummaryMetricFamily,
)
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from dashboard.monitoring.demand import due_by_pool
from importer.delivery.status import delivery_status, every_status
from importer.feeds import history
from importer.feeds.models import Feed
from importer.feeds.models.imports import COUNTS
from importer.mirror.status import mirror_status
from scheduler.broker import address, waking
from scheduler.models import AttemptTotal, Worker
from scheduler.process.registry import actors
from scheduler.store import counts, timings
from scheduler.store.states import Outcome, State

# A value for each label, or for each tuple of labels.
Values = Mapping[Any, float]


class Metrics(Collector):
    def collect(self) -> Iterator[Metric]:
        now = timezone.now()
        for group in (
            _queues,
            _attempts,
            _timings,
            _processes,
            _broker,
            _imports,
            _feeds,
            _delivery,
            _targets,
            _mirror,
        ):
            yield from group(now)


def _queues(now: datetime) -> Iterator[Metric]:
    queues = counts.queue_stats()
    tasks = {(queue.name, state.lower()): count for queue in queues for state, count in queue.tasks.items()}
    yield gauge("tasks", "Stored tasks.", tasks, "queue", "state")
    dead = {queue.name: queue.tasks[State.FAILED] for queue in queues}
    yield gauge("dead_letters", "Tasks that failed for good.", dead, "queue")
    yield gauge(
        "queue_paused", "1 for a paused queue.", {queue.name: queue.paused for queue in queues}, "queue"
    )
    ages = {queue.name: _age(queue.oldest_ready_at or now, now) for queue in queues}
    yield gauge("oldest_due_task_age_seconds", "How long the oldest due task has waited.", ages, "queue")
    yield gauge("due_tasks", "Tasks that wait only for a free worker.", due_by_pool(queues, now), "pool")
    serving = counts.workers_by_queue()
    workers = {queue.name: serving[queue.name] for queue in queues}
    yield gauge("queue_workers", "Live worker processes that serve the queue.", workers, "queue")


def _attempts(now: datetime) -> Iterator[Metric]:
    # A series that began at 1 would hide its first event from rate().
    totals = {
        (actor, str(outcome)): (0, 0.0)
        for actor in actors()
        for outcome in (Outcome.SUCCEEDED, Outcome.FAILED)
    }
    sums = AttemptTotal.objects.values_list("actor", "outcome").annotate(Sum("attempts"), Sum("seconds"))
    totals |= {(actor, outcome): (attempts, seconds) for actor, outcome, attempts, seconds in sums}
    metric = SummaryMetricFamily(
        "jobmill_attempt_duration_seconds", "Ended runs of tasks.", labels=["actor", "outcome"]
    )
    for labels, (attempts, seconds) in totals.items():
        metric.add_metric(labels, attempts, seconds)
    yield metric


def _timings(now: datetime) -> Iterator[Metric]:
    for measure, text in (
        ("duration", "How long attempts ran."),
        ("wait", "How long attempts waited to start, once they were due."),
    ):
        metric = HistogramMetricFamily(f"jobmill_task_{measure}_seconds", text, labels=["actor"])
        histograms = timings.by_actor(measure)
        for actor in sorted({*actors(), *histograms}):
            buckets = [(floatToGoString(bound), count) for bound, count in histograms[actor].cumulative()]
            metric.add_metric([actor], buckets, histograms[actor].seconds)
        yield metric


def _processes(now: datetime) -> Iterator[Metric]:
    yield gauge("workers", "Live worker processes.", Worker.objects.live().count())
    ticked_at = counts.last_tick_at()
    silence = _age(ticked_at, now) if ticked_at else math.inf
    yield gauge("scheduler_silence_seconds", "Time since the last tick.", silence)


def _broker(now: datetime) -> Iterator[Metric]:
    health = waking.health()
    yield gauge("broker_up", "1 while the broker answers.", {health.broker.kind.key: health.is_up}, "broker")
    if health.broker.kind == address.REDIS:
        yield gauge("redis_up", "1 while Redis answers.", health.is_up)


def _imports(now: datetime) -> Iterator[Metric]:
    nothing = dict.fromkeys(history.SUMS, 0)
    totals = dict.fromkeys(Feed.objects.values_list("name", flat=True), nothing) | history.totals_by_source()
    for name, text, column, scale in (
        ("imports", "Finished imports, failed ones included.", "imports", 1),
        ("failed_imports", "Imports that failed.", "failed_imports", 1),
        ("import_seconds", "Time spent on finished imports.", "duration", 1000),
    ):
        yield counter(name, text, {source: sums[column] / scale for source, sums in totals.items()}, "source")
    items = {(source, outcome): sums[outcome] for source, sums in totals.items() for outcome in COUNTS}
    yield counter("import_items", "What finished imports did with listings.", items, "source", "outcome")


def _feeds(now: datetime) -> Iterator[Metric]:
    feeds = list(Feed.objects.defer("headers", "mapping", "rules"))
    listings = {feed.name: feed.open_listings for feed in feeds}
    yield gauge("listings", "Open listings that the feed carries.", listings, "source")
    active = [feed for feed in feeds if not feed.paused]
    staleness = {feed.name: _age(feed.last_success_at or feed.created_at, now) for feed in active}
    yield gauge("feed_staleness_seconds", "Time since an active feed was last read.", staleness, "source")
    intervals = {feed.name: feed.interval.total_seconds() for feed in active}
    yield gauge("feed_interval_seconds", "How often an active feed should be read.", intervals, "source")
    problems = {(feed.name, feed.problem): 1 for feed in active if feed.problem}
    yield gauge("feed_problem", "1 for an active feed that is flagged.", problems, "source", "problem")


def _delivery(now: datetime) -> Iterator[Metric]:
    status = delivery_status(now)
    yield gauge(
        "delivery_quota", "Requests allowed today.", math.inf if status.quota is None else status.quota
    )
    yield gauge("delivery_sent", "Requests made today.", status.sent)
    yield gauge("delivery_pending_files", "Files that wait to be sent.", status.pending)
    yield gauge("delivery_paused", "1 while the delivery is paused.", status.paused)
    yield gauge("delivery_blocked", "1 while the API or a folder stops the delivery.", status.blocked)


def _targets(now: datetime) -> Iterator[Metric]:
    statuses = every_status(now)
    quotas = {each.target: math.inf if each.quota is None else each.quota for each in statuses}
    yield gauge("target_quota", "Requests allowed today.", quotas, "target")
    for name, text in (
        ("sent", "Requests made today."),
        ("pending", "Files or events that wait to be sent."),
        ("failed", "Failed deliveries that need a person."),
        ("paused", "1 while sending is paused."),
        ("blocked", "1 while the API or a folder stops the sending."),
    ):
        yield gauge(f"target_{name}", text, {each.target: getattr(each, name) for each in statuses}, "target")


def _mirror(now: datetime) -> Iterator[Metric]:
    status = mirror_status()
    yield gauge("mirror_enabled", "1 while the MongoDB mirror is on.", status.enabled)
    yield gauge("mirror_failing", "1 if the last try to copy failed.", bool(status.last_error))
    yield gauge("mirror_lag_seconds", "How long the oldest due document has waited.", status.lag_seconds)
    yield gauge("mirror_due_documents", "Documents that wait to be copied.", status.due)
    yield gauge("mirror_rejected_documents", "Documents that MongoDB refused.", status.rejected)


def gauge(name: str, text: str, values: Values | float, *labels: str) -> Metric:
    return _filled(GaugeMetricFamily(f"jobmill_{name}", text, labels=labels), values)


def counter(name: str, text: str, values: Values, *labels: str) -> Metric:
    return _filled(CounterMetricFamily(f"jobmill_{name}", text, labels=labels), values)


def _filled(metric: GaugeMetricFamily | CounterMetricFamily, values: Values | float) -> Metric:
    for labels, value in (values if isinstance(values, Mapping) else {(): values}).items():
        metric.add_metric([labels] if isinstance(labels, str) else labels, value)
    return metric


def _age(moment: datetime, now: datetime) -> float:
    return max(0, (now - moment).total_seconds())
