"""Decides how the listings that pass a condition are found and counted.

Few matches are gathered through the indexes and counted exactly. Counting very many would take too long, so
a sample of the table stands for them. The same sample tells which of the two cases this is.
"""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, Literal

from django.db import connection
from django.db.models import BooleanField, Count, QuerySet, Window
from django.db.models.expressions import RawSQL

from importer.listings.models import Listing, ListingQuerySet
from importer.search.conditions.logic import Condition
from importer.search.conditions.words import ReadsWords
from importer.search.results.ordering import Order

# This many listings are tested for a sample, and about this many matches are still counted exactly.
SAMPLE_SIZE = 10_000
SAMPLE_SIZE_WITH_WORDS = 4_000
# A table of up to this many samples is never sampled.
SMALL_TABLE = 5
FEWEST_HITS = 10
HITS_KEPT = 500

# The seed keeps an estimate the same from one page to the next.
_IN_SAMPLE = "ctid = ANY(ARRAY(SELECT ctid FROM feeds_listing TABLESAMPLE SYSTEM (%s) REPEATABLE (0)))"


@dataclass(frozen=True, slots=True)
class Total:
    count: int
    precision: Literal["exact", "about", "at least"] = "exact"

    @property
    def is_exact(self) -> bool:
        return self.precision == "exact"

    def __str__(self) -> str:
        return f"{self.count:,}" if self.is_exact else f"{self.precision} {self.count:,}"


@dataclass(frozen=True)
class Sample:
    matches: QuerySet[Listing]
    hits: int
    first: list[tuple[Any, datetime]]  # The key in the order, and the date, of each of the first hits.
    share: float  # The part of the whole table that was tested.

    def estimate(self, hits: int) -> int:
        """It is rounded to two digits, since more would claim a precision that it lacks."""
        return int(float(f"{hits / self.share:.2g}"))


@dataclass(frozen=True)
class Matches:
    condition: Condition
    order: Order = field(default_factory=Order)

    @cached_property
    def sample(self) -> Sample | None:
        """None if the matches are few enough to be counted."""
        sample = self.rough_sample
        if sample and sample.hits >= FEWEST_HITS and sample.hits / sample.share > self._sample_size():
            return sample
        return None

    @cached_property
    def rough_sample(self) -> Sample | None:
        """However few its hits are. None if the table is small."""
        size, rows = self._sample_size(), _rows_in_table()
        if rows <= SMALL_TABLE * size:
            return None
        share = size / rows
        matches = self.unindexed().filter(RawSQL(_IN_SAMPLE, [100 * share], output_field=BooleanField()))
        ordered = matches.order_by(*self.order.terms())
        first = list(ordered.values_list(Window(Count("*")), self.order.key(), "listed_at")[:HITS_KEPT])
        hits = first[0][0] if first else 0
        return Sample(matches, hits, [(key, date) for _, key, date in first if key is not None], share)

    def all(self) -> ListingQuerySet:
        return self.unindexed() if self.sample else Listing.objects.filter(self.condition.by_index())

    def unindexed(self) -> ListingQuerySet:
        """The same listings, for a caller that narrows them down by other means."""
        return Listing.objects.filter(self.condition.test())

    def total(self) -> Total:
        if self.sample:
            return Total(self.sample.estimate(self.sample.hits), "about")
        return Total(self.all().count())

    def _sample_size(self) -> int:
        reads_words = any(isinstance(part, ReadsWords) for part in self.condition.parts())
        return SAMPLE_SIZE_WITH_WORDS if reads_words else SAMPLE_SIZE


def _rows_in_table() -> float:
    with connection.cursor() as cursor:
        cursor.execute("SELECT reltuples FROM pg_class WHERE oid = 'feeds_listing'::regclass")
        return float(cursor.fetchone()[0])
