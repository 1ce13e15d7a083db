"""What a feed adds to the others, counted over its active listings."""

from collections import Counter
from typing import Any, NamedTuple

from django.db import connection
from django.db.models.functions import Coalesce

from importer.feeds.models import Feed
from importer.listings.models import IS_SHARED, Listing

# For each of the feed's shared jobs, the feeds that have it open, in the order in which they brought it.
_CARRIERS = """
    SELECT carriers, count(*) FROM ({jobs}) AS job (id), LATERAL (
        SELECT array_agg(copy.feed_id ORDER BY copy.id) AS carriers
        FROM (SELECT job.id UNION ALL SELECT id FROM feeds_listing WHERE duplicate_of = job.id) AS member
        JOIN feeds_copy AS copy ON copy.listing_id = member.id AND copy.is_open
    ) AS each GROUP BY carriers"""


class Worth(NamedTuple):
    listings: int
    shared: int  # Those that another feed has too.
    first: int  # Those of the shared ones that this feed brought before any other.
    overlaps: list[tuple[Feed, int]]  # The largest first.

    @property
    def only_here(self) -> int:
        return self.listings - self.shared

    def as_json(self) -> dict[str, Any]:
        return {
            "listings": self.listings,
            "onlyHere": self.only_here,
            "shared": self.shared,
            "first": self.first,
            "overlaps": {feed.name: count for feed, count in self.overlaps},
        }


def worth_of(feed: Feed) -> Worth:
    active = Listing.objects.active()
    supplied, joined = active.filter(source=feed.name), active.shared_with(feed.name)
    job = Coalesce("duplicate_of", "id", output_field=Listing._meta.get_field("duplicate_of"))
    jobs = supplied.filter(IS_SHARED).values_list(job).union(joined.values_list(job), all=True)
    sql, parameters = jobs.query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(_CARRIERS.format(jobs=sql), parameters)
        rows = [(feeds, count) for feeds, count in cursor.fetchall() if set(feeds or ()) - {feed.pk}]
    overlaps = Counter[int]()
    for feeds, count in rows:
        overlaps.update(dict.fromkeys(set(feeds) - {feed.pk}, count))
    others = sorted(Feed.objects.filter(pk__in=[feed.pk, *overlaps]), key=lambda other: -overlaps[other.pk])
    shared = sum(count for _, count in rows)
    return Worth(
        listings=max(shared, supplied.count() + joined.count()),
        shared=shared,
        first=sum(count for feeds, count in rows if feeds[0] == feed.pk),
        overlaps=[(other, overlaps[other.pk]) for other in others if other != feed],
    )
