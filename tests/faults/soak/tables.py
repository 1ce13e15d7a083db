"""Judges the growth of every table in the database, so that a new one needs no entry here."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.db import connection

from importer.delivery.models import Delivery
from importer.delivery.models.records import Attempt
from scheduler.models import Task
from scheduler.store.sql import fetch
from scheduler.store.states import State

RETENTION_SECONDS = 10
# Each lap does the same work, so a leak makes the fourth lap's figure four times the first's.
MOST_GROWTH = 2
# What comes and goes by itself: the last seconds' tasks, and dead rows that await the next vacuum.
SPARE_ROWS = 100
SPARE_BYTES = 32 * 2**20


@dataclass
class Footprint:
    """One lap's tables: their rows after pruning, and the most bytes that they took, with their indexes."""

    rows: Counter[str] = field(default_factory=Counter)
    peak_bytes: Counter[str] = field(default_factory=Counter)

    def note_bytes(self) -> None:
        self.peak_bytes |= Counter(table_bytes())

    def note_rows(self) -> None:
        with connection.cursor() as cursor:
            for table in table_bytes():
                cursor.execute(f"SELECT count(*) FROM {connection.ops.quote_name(table)}")
                self.rows[table] = cursor.fetchone()[0]
        self.rows.subtract(_kept_on_purpose())


@contextmanager
def hastened_vacuum() -> Iterator[None]:
    """Retention is seconds rather than days, so the vacuum that frees pruned rows is brought forward too."""
    settings = {"autovacuum_naptime": "'5s'", "autovacuum_vacuum_cost_delay": "0"}
    _alter_system(f"SET {name} = {value}" for name, value in settings.items())
    try:
        yield
    finally:
        _alter_system(f"RESET {name}" for name in settings)


def table_bytes() -> dict[str, int]:
    return dict(fetch("SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables"))


def growing(laps: Sequence[Footprint]) -> Iterator[str]:
    first, last = laps[0], laps[-1]
    for table in sorted(last.rows):
        if last.rows[table] > MOST_GROWTH * first.rows[table] + SPARE_ROWS:
            yield f"{table} grew from {first.rows[table]:,} to {last.rows[table]:,} rows"
        if last.peak_bytes[table] > MOST_GROWTH * first.peak_bytes[table] + SPARE_BYTES:
            yield f"{table} grew from {first.peak_bytes[table]:,} to {last.peak_bytes[table]:,} bytes"


def describe(laps: Sequence[Footprint]) -> Iterator[str]:
    yield f"{'table':<34}{'rows after each lap':>{8 * len(laps)}}{'peak MB in each lap':>{8 * len(laps)}}"
    for table in sorted(laps[-1].rows):
        rows = "".join(f"{lap.rows[table]:>8,}" for lap in laps)
        yield f"{table:<34}{rows}" + "".join(f"{lap.peak_bytes[table] / 1e6:>8.1f}" for lap in laps)


def _kept_on_purpose() -> dict[str, int]:
    """A file's record is what stops it from being sent twice, and a dead letter waits for an operator."""
    return {
        Delivery._meta.db_table: Delivery.objects.filter(event="").count(),
        Attempt._meta.db_table: Attempt.objects.filter(delivery__event="").count(),
        Task._meta.db_table: Task.objects.filter(state=State.FAILED).count(),
    }


def _alter_system(changes: Iterable[str]) -> None:
    with connection.cursor() as cursor:
        for change in changes:
            cursor.execute(f"ALTER SYSTEM {change}")
        cursor.execute("SELECT pg_reload_conf()")
