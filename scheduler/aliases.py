"""Keeps the module paths and names of earlier releases working. Jobmill's own code uses none of them."""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

# A released module, and the module that it is today.
MOVED = {
    "benchmarks.faults.actors": "tests.faults.scenarios.actors",
    "benchmarks.faults.backlog": "tests.faults.scenarios.backlog",
    "benchmarks.faults.catalogue": "tests.faults.scenarios.catalogue",
    "benchmarks.faults.crowding": "tests.faults.scenarios.crowding",
    "benchmarks.faults.failover": "tests.faults.scenarios.failover",
    "benchmarks.faults.mix": "tests.faults.scenarios.mix",
    "benchmarks.faults.outages": "tests.faults.scenarios.outages",
    "benchmarks.faults.redis_groups": "tests.faults.scenarios.redis_groups",
    "benchmarks.faults.rig": "tests.faults.scenarios.rig",
    "benchmarks.faults.scheduling": "tests.faults.scenarios.scheduling",
    "benchmarks.faults.strays": "tests.faults.scenarios.strays",
    "benchmarks.faults.workers": "tests.faults.scenarios.workers",
    "benchmarks.large_database": "tests.filled.large_database",
    "benchmarks.speed.feed": "tests.filled.feed",
    "benchmarks.vocabulary": "tests.filled.vocabulary",
    "dashboard.admin.actions": "dashboard.admin.shared.actions",
    "dashboard.admin.cells": "dashboard.admin.shared.cells",
    "dashboard.admin.charts": "dashboard.admin.overview_charts",
    "dashboard.admin.deliveries": "dashboard.admin.sections.outlets.deliveries",
    "dashboard.admin.feed_form": "dashboard.admin.sections.sources.feed_form",
    "dashboard.admin.feeds": "dashboard.admin.sections.sources.feeds",
    "dashboard.admin.forms": "dashboard.admin.shared.forms",
    "dashboard.admin.imports": "dashboard.admin.sections.sources.imports",
    "dashboard.admin.listings": "dashboard.admin.sections.listings.listings",
    "dashboard.admin.lists": "dashboard.admin.shared.lists",
    "dashboard.admin.pages": "dashboard.admin.shared.pages",
    "dashboard.admin.people": "dashboard.admin.sections.access.people",
    "dashboard.admin.schedules": "dashboard.admin.sections.tasks.schedules",
    "dashboard.admin.tasks": "dashboard.admin.sections.tasks.tasks",
    "dashboard.admin.tokens": "dashboard.admin.sections.access.tokens",
    "dashboard.admin.workers": "dashboard.admin.sections.tasks.workers",
    "importer.delivery.alarm": "importer.delivery.pace.alarm",
    "importer.delivery.answers": "importer.delivery.posting.answers",
    "importer.delivery.backlog": "importer.delivery.folder.backlog",
    "importer.delivery.breaker": "importer.delivery.posting.breaker",
    "importer.delivery.client": "importer.delivery.posting.client",
    "importer.delivery.filing": "importer.delivery.folder.filing",
    "importer.delivery.folders": "importer.delivery.folder.folders",
    "importer.delivery.gate": "importer.delivery.pace.gate",
    "importer.delivery.intake": "importer.delivery.folder.intake",
    "importer.delivery.payloads": "importer.delivery.folder.payloads",
    "importer.delivery.scan": "importer.delivery.posting.scan",
    "importer.delivery.sending": "importer.delivery.posting.sending",
    "importer.feeds.boards": "importer.reading.platforms.boards",
    "importer.feeds.changes": "importer.listings.changes",
    "importer.feeds.document": "importer.reading.document",
    "importer.feeds.errors": "importer.errors",
    "importer.feeds.export": "importer.publish.exports",
    "importer.feeds.fetch": "importer.reading.fetcher",
    "importer.feeds.fetch.paging": "importer.reading.paging",
    "importer.feeds.fetch.responses": "importer.http.responses",
    "importer.feeds.fetch.transport": "importer.http.transport",
    "importer.feeds.fields": "importer.fields",
    "importer.feeds.formats": "importer.reading.detection",
    "importer.feeds.formats.ashby": "importer.reading.platforms.employers.ashby",
    "importer.feeds.formats.atom": "importer.reading.formats.atom",
    "importer.feeds.formats.csvstream": "importer.reading.syntax.csvstream",
    "importer.feeds.formats.custom": "importer.reading.formats.custom",
    "importer.feeds.formats.greenhouse": "importer.reading.platforms.employers.greenhouse",
    "importer.feeds.formats.himalayas": "importer.reading.platforms.services.himalayas",
    "importer.feeds.formats.indeed": "importer.reading.formats.indeed",
    "importer.feeds.formats.jobicy": "importer.reading.platforms.services.jobicy",
    "importer.feeds.formats.jobposting": "importer.reading.formats.jobposting",
    "importer.feeds.formats.jsonfeed": "importer.reading.formats.jsonfeed",
    "importer.feeds.formats.jsontree": "importer.reading.syntax.jsontree",
    "importer.feeds.formats.lever": "importer.reading.platforms.employers.lever",
    "importer.feeds.formats.mapping": "importer.reading.mapping",
    "importer.feeds.formats.page": "importer.reading.page",
    "importer.feeds.formats.personio": "importer.reading.platforms.employers.personio",
    "importer.feeds.formats.recruitee": "importer.reading.platforms.employers.recruitee",
    "importer.feeds.formats.remoteok": "importer.reading.platforms.services.remoteok",
    "importer.feeds.formats.remotive": "importer.reading.platforms.services.remotive",
    "importer.feeds.formats.rss": "importer.reading.formats.rss",
    "importer.feeds.formats.smartrecruiters": "importer.reading.platforms.employers.smartrecruiters",
    "importer.feeds.formats.teamtailor": "importer.reading.platforms.employers.teamtailor",
    "importer.feeds.formats.workable": "importer.reading.platforms.employers.workable",
    "importer.feeds.formats.xmlbodies": "importer.reading.syntax.xmlbodies",
    "importer.feeds.formats.xmlrepair": "importer.reading.syntax.xmlrepair",
    "importer.feeds.formats.xmlstream": "importer.reading.syntax.xmlstream",
    "importer.feeds.formats.xmltree": "importer.reading.syntax.xmltree",
    "importer.feeds.intake": "importer.feeds.importing.intake",
    "importer.feeds.item": "importer.reading.item",
    "importer.feeds.limits": "importer.http.limits",
    "importer.feeds.management.commands.export_listings": "importer.publish.management.commands.export_listings",
    "importer.feeds.models.listings": "importer.listings.models",
    "importer.feeds.normalise": "importer.normalise",
    "importer.feeds.normalise.dates": "importer.normalise.dates",
    "importer.feeds.normalise.description": "importer.reading.text.description",
    "importer.feeds.normalise.employment": "importer.normalise.employment",
    "importer.feeds.normalise.links": "importer.reading.text.links",
    "importer.feeds.normalise.money": "importer.normalise.pay.money",
    "importer.feeds.normalise.salary": "importer.normalise.pay.salary",
    "importer.feeds.normalise.text": "importer.reading.text.plain",
    "importer.feeds.readahead": "importer.feeds.importing.readahead",
    "importer.feeds.reading": "importer.reading.source",
    "importer.feeds.redact": "importer.http.secrets",
    "importer.feeds.rules": "importer.reading.rules",
    "importer.feeds.store": "importer.listings.store",
    "importer.feeds.store.batch": "importer.listings.store.batch",
    "importer.feeds.store.closing": "importer.feeds.importing.closing",
    "importer.feeds.store.curation": "importer.listings.corrections",
    "importer.feeds.store.lock": "importer.listings.store.lock",
    "importer.feeds.store.queries": "importer.listings.store.queries",
    "importer.feeds.store.removal": "importer.feeds.removal",
    "scheduler.console": "scheduler.process.console",
    "scheduler.endings": "scheduler.store.outcomes",
    "scheduler.foreign": "scheduler.broker.stock_messages",
    "scheduler.hints": "scheduler.released.ready_set",
    "scheduler.inline": "scheduler.worker.inline",
    "scheduler.logs": "scheduler.process.logs",
    "scheduler.middleware": "scheduler.worker.middleware",
    "scheduler.pacing": "scheduler.periodic.pacing",
    "scheduler.queries": "scheduler.store.queries",
    "scheduler.redis_client": "scheduler.broker.redis_client",
    "scheduler.registry": "scheduler.process.registry",
    "scheduler.schedules": "scheduler.periodic.schedules",
    "scheduler.slots": "scheduler.periodic.slots",
    "scheduler.states": "scheduler.store.states",
    "scheduler.stats": "scheduler.store.counts",
    "scheduler.supervisor": "scheduler.process.supervisor",
    "scheduler.sweep": "scheduler.worker.sweep",
    "scheduler.worker.floor": "scheduler.worker.capacity",
}

# A name that has left a module, or a class in it, and where it is today. The module has today's path.
RENAMED = {
    "dashboard.admin.overview_charts:MOST_LABELS": "dashboard.admin.shared.charts:MOST_LABELS",
    "dashboard.admin.sections.access.people:ActivityPage": "dashboard.admin.sections.access.activity:ActivityPage",
    "dashboard.admin.sections.access.people:LockOutPage": "dashboard.admin.sections.access.lock_outs:LockOutPage",
    "dashboard.admin.sections.access.people:unlock": "dashboard.admin.sections.access.lock_outs:unlock",
    "dashboard.admin.sections.listings.listings:CarrierFilter": (
        "dashboard.admin.sections.listings.plain_filters:CarrierFilter"
    ),
    "dashboard.admin.sections.listings.listings:RemoteFilter": (
        "dashboard.admin.sections.listings.plain_filters:RemoteFilter"
    ),
    "dashboard.admin.sections.listings.listings:StateFilter": (
        "dashboard.admin.sections.listings.plain_filters:StateFilter"
    ),
    "dashboard.admin.sections.listings.listings:TypeFilter": (
        "dashboard.admin.sections.listings.plain_filters:TypeFilter"
    ),
    "dashboard.admin.sections.listings.listings:drop_corrections": (
        "dashboard.admin.sections.listings.actions:drop_corrections"
    ),
    "dashboard.admin.sections.sources.feeds:PREVIEWED_ITEMS": (
        "dashboard.admin.sections.sources.previewing:PREVIEWED_ITEMS"
    ),
    "dashboard.admin.sections.sources.feeds:PREVIEW_SECONDS": (
        "dashboard.admin.sections.sources.previewing:PREVIEW_SECONDS"
    ),
    "dashboard.admin.sections.tasks.tasks:GROUPED_DEAD_LETTERS": (
        "dashboard.admin.sections.tasks.dead_letters:GROUPED_DEAD_LETTERS"
    ),
    "dashboard.admin.sections.tasks.tasks:MOST_GROUPS": "dashboard.admin.sections.tasks.dead_letters:MOST_GROUPS",
    "dashboard.admin.sections.tasks.tasks:actor_choices": "dashboard.admin.sections.tasks.forms:actor_choices",
    "dashboard.admin.sections.tasks.workers:QueuePage": "dashboard.admin.sections.tasks.queues:QueuePage",
    "dashboard.admin.sections.tasks.workers:pause_queue": "dashboard.admin.sections.tasks.queues:pause_queue",
    "dashboard.admin.sections.tasks.workers:resume_queue": "dashboard.admin.sections.tasks.queues:resume_queue",
    "dashboard.admin.shared.actions:MOST_LOGGED_SINGLY": "dashboard.admin.shared.confirming:MOST_NAMED",
    "dashboard.admin.shared.actions:MOST_PROBLEMS_TOLD": "dashboard.admin.shared.reporting:MOST_PROBLEMS_TOLD",
    "dashboard.admin.shared.actions:log": "dashboard.admin.shared.reporting:log",
    "dashboard.admin.shared.actions:perform": "dashboard.admin.shared.performing:perform",
    "dashboard.admin.shared.actions:tally": "dashboard.admin.shared.reporting:tally",
    "dashboard.admin.shared.lists:Filter": "dashboard.admin.shared.filters:Filter",
    "dashboard.admin.shared.lists:Options": "dashboard.admin.shared.filters:Options",
    "dashboard.admin.shared.lists:UncountedList": "dashboard.admin.shared.lists:PagedList",
    "dashboard.admin.shared.lists:day_range": "dashboard.admin.shared.filters:day_range",
    "dashboard.admin.shared.lists:same_labels": "dashboard.admin.shared.filters:same_labels",
    "dashboard.api.parameters:JobType": "importer.search.filters:JobType",
    "dashboard.api.parameters:SalaryPeriod": "importer.search.filters:SalaryPeriod",
    "dashboard.api.parameters:Words": "importer.search.filters:Words",
    "dashboard.api.routes.listings:list_changes": "dashboard.api.routes.changes:list_changes",
    "dashboard.api.routes.status:get_delivery_status": "dashboard.api.routes.delivery:get_delivery_status",
    "importer.delivery.models:Gate.id": "importer.delivery.models:Gate.target_name",
    "importer.delivery.models:Gate.luck": "importer.delivery.models:Gate.jitter_fraction",
    "importer.delivery.models:Gate.streak": "importer.delivery.models:Gate.failing_names",
    "importer.delivery.models:Gate.stumbled": "importer.delivery.models:Gate.last_request_failed",
    "importer.feeds.management.commands.feeds:UNITS": "importer.feeds.adding.intervals:UNITS",
    "importer.listings.store.lock:writing": "importer.listings.store.lock:listings_lock",
    "importer.listings.store.queries:CONTENT": "importer.listings.store.released:CONTENT",
    "importer.listings.store.queries:Settled": "importer.listings.store.saving:Settled",
    "importer.listings.store.queries:insert_listings": "importer.listings.store.released:insert_listings",
    "importer.listings.store.queries:save_copies": "importer.listings.store.released:save_copies",
    "importer.listings.store.queries:settle": "importer.listings.store.saving:settle",
    "importer.listings.store.queries:update_listings": "importer.listings.store.released:update_listings",
    "importer.mirror.actors:OUTAGE_SECONDS": "importer.mirror.followers:OUTAGE_SECONDS",
    "importer.mirror.actors:TURN_SECONDS": "importer.listings.followers.follower:TURN_SECONDS",
    "importer.mirror.actors:WATCH_SECONDS": "importer.listings.followers.follower:PAUSE_SECONDS",
    "importer.reading.syntax.jsontree:JsonFormat": "importer.reading.formats.jsonlist:JsonFormat",
    "importer.reading.syntax.jsontree:adapt_each": "importer.reading.formats.jsonlist:adapt_each",
    "importer.reading.syntax.jsontree:next_by_offset": "importer.reading.formats.jsonlist:next_by_offset",
    "importer.reading.text.plain:storable": "importer.reading.text.plain:one_line",
    "scheduler.broker.stock_messages:ForeignMessages": "scheduler.broker.stock_messages:StockMessageWatch",
    "scheduler.broker:CHAINING_OPTIONS": "scheduler.broker.rows:CHAINING_OPTIONS",
    "scheduler.broker:COLUMN_OPTIONS": "scheduler.broker.rows:COLUMN_OPTIONS",
    "scheduler.broker:DurableBroker": "scheduler.broker.durable:DurableBroker",
    "scheduler.broker:INSERT_BATCH": "scheduler.broker.durable:INSERT_BATCH",
    "scheduler.broker:LONGEST_KEY": "scheduler.broker.rows:LONGEST_KEY",
    "scheduler.models.tasks:AttemptTotal": "scheduler.models.totals:AttemptTotal",
    "scheduler.models.tasks:TaskCount": "scheduler.models.totals:TaskCount",
    "scheduler.periodic.slots:CRON_ALIASES": "scheduler.recurrence:CRON_ALIASES",
    "scheduler.periodic.slots:EPOCH": "scheduler.recurrence:EPOCH",
    "scheduler.periodic.slots:LONGEST_INTERVAL": "scheduler.recurrence:LONGEST_INTERVAL",
    "scheduler.periodic.slots:SHORTEST_INTERVAL": "scheduler.recurrence:SHORTEST_INTERVAL",
    "scheduler.store.outcomes:storable": "scheduler.store.outcomes:escape_for_postgres",
    "scheduler.store.queries:HINT": "scheduler.released.runs:HINT",
    "scheduler.store.queries:Hint": "scheduler.store.queries:ReadyTask",
    "scheduler.store.queries:LEASE_END": "scheduler.store.sql:LEASE_END",
    "scheduler.store.queries:LIMIT_IDLE_TIME": "scheduler.store.sql:LIMIT_IDLE_TIME",
    "scheduler.store.queries:Row": "scheduler.store.sql:Row",
    "scheduler.store.queries:cancel": "scheduler.released.runs:cancel",
    "scheduler.store.queries:finish": "scheduler.released.runs:finish",
    "scheduler.store.queries:oldest_ready": "scheduler.released.ready_set:oldest_ready",
    "scheduler.worker.capacity:Floor": "scheduler.worker.capacity:Capacity",
    "scheduler.worker.consumer:ClaimingConsumer": "scheduler.released.runs:ClaimingConsumer",
    "scheduler.worker.consumer:claim_runs": "scheduler.released.runs:claim_runs",
    "scheduler.worker.loop:Trouble": "scheduler.worker.loop:FailureLog",
    "scheduler.worker.sweep:HEAD_OF_QUEUE": "scheduler.released.runs:HEAD_OF_QUEUE",
}

_MODULES_WITH_OLD_NAMES = {old.partition(":")[0] for old in RENAMED}


class _Finder(MetaPathFinder):
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name in MOVED:
            was_package = any(other.startswith(f"{name}.") for other in MOVED)
            return ModuleSpec(name, _MovedLoader(), is_package=was_package)
        if name in _MODULES_WITH_OLD_NAMES:
            spec = PathFinder.find_spec(name, path)
            if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
                spec.loader = _OldNamesLoader(name, spec.origin)
            return spec
        return None


class _MovedLoader(Loader):
    def exec_module(self, module: ModuleType) -> None:
        today = import_module(MOVED[module.__name__])
        if not hasattr(module, "__path__"):
            # The very same module, so that patching it under either path has the same effect.
            sys.modules[module.__name__] = today
            return

        # A package keeps its old name, under which Python looks for the modules that it held.
        def look_up(name: str) -> Any:
            child = f"{module.__name__}.{name}"
            return import_module(child) if child in MOVED else getattr(today, name)

        vars(module)["__getattr__"] = look_up


class _OldNamesLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        prefix = f"{module.__name__}:"
        old_names = {old.removeprefix(prefix): new for old, new in RENAMED.items() if old.startswith(prefix)}
        vars(module)["__getattr__"] = _looking_up(module, old_names)
        for old, new in old_names.items():
            owner, _, attribute = old.rpartition(".")
            if owner:
                setattr(getattr(module, owner), attribute, _forwarding_to(new.rpartition(".")[2]))


def _looking_up(module: ModuleType, old_names: dict[str, str]) -> Callable[[str], Any]:
    def look_up(name: str) -> Any:
        if name not in old_names:
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
        return resolve_name(old_names[name])

    return look_up


def _forwarding_to(attribute: str) -> property:
    return property(
        lambda self: getattr(self, attribute), lambda self, value: setattr(self, attribute, value)
    )


sys.meta_path.insert(0, _Finder())
