"""Reads the histograms of how long attempts ran and waited."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from itertools import accumulate

from scheduler.store.queries.totals import BUCKETS
from scheduler.store.sql import fetch

BOUNDS = (*BUCKETS, math.inf)


@dataclass
class Histogram:
    # The number of attempts in each bucket, by its upper bound in seconds.
    buckets: Counter[float] = field(default_factory=Counter)
    seconds: float = 0

    def __add__(self, other: "Histogram") -> "Histogram":
        return Histogram(self.buckets + other.buckets, self.seconds + other.seconds)

    def cumulative(self) -> list[tuple[float, int]]:
        return list(zip(BOUNDS, accumulate(self.buckets[bound] for bound in BOUNDS), strict=True))

    def percentile(self, percent: float) -> float | None:
        """The upper bound of the bucket that holds it, which may be infinite. None if nothing was timed."""
        if not (total := self.buckets.total()):
            return None
        return next(bound for bound, attempts in self.cumulative() if 100 * attempts >= percent * total)


def by_actor(measure: str) -> defaultdict[str, Histogram]:
    """Every attempt that was ever timed. The measure is "duration" or "wait"."""
    sql = """
        SELECT actor, bucket, sum(attempts)::bigint, sum(seconds) FROM scheduler_timingtotal
        WHERE measure = %(measure)s GROUP BY 1, 2"""
    histograms: defaultdict[str, Histogram] = defaultdict(Histogram)
    for actor, bucket, attempts, seconds in fetch(sql, measure=measure):
        histograms[actor] += Histogram(Counter({bucket: attempts}), seconds)
    return histograms


def by_actor_and_hour(measure: str, since: datetime) -> defaultdict[tuple[str, datetime], Histogram]:
    sql = """
        SELECT actor, hour, bucket, sum(attempts)::bigint, sum(seconds) FROM scheduler_timingtotal
        WHERE measure = %(measure)s AND hour >= %(since)s GROUP BY 1, 2, 3"""
    histograms: defaultdict[tuple[str, datetime], Histogram] = defaultdict(Histogram)
    for actor, hour, bucket, attempts, seconds in fetch(sql, measure=measure, since=since):
        histograms[actor, hour] += Histogram(Counter({bucket: attempts}), seconds)
    return histograms
