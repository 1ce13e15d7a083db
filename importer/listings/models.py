"""Listings, the copies of them that feeds hold, and the traces of removed ones."""

from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models import Func, Q, Value
from django.db.models.functions import Coalesce, Lower, Now

from importer.fields import JOB_TYPES, SALARY_PERIODS, WIRE_NAMES
from importer.ids import ObjectIdField

# Taken only under the store's lock, so its order is the order of commits.
NEXT_SEQUENCE = Func(
    Value("feeds_change_sequence"), function="nextval", output_field=models.BigIntegerField()
)

# With these in an index, a million listings are filtered, counted and paged without reading the table.
FILTERED_BY = (
    *("is_active", "hidden", "remote", "job_type", "sequence"),
    *("salary_min", "salary_max", "salary_currency", "salary_period"),
)
OTHER_SOURCES = Func(
    "sources", "source", function="array_remove", output_field=ArrayField(models.TextField())
)


def category_key(category: str | Value) -> Func:
    """Equal for categories that differ only in case, and short enough for any index."""
    return Func(Lower(category), 0, function="hashtextextended", output_field=models.BigIntegerField())


class ListingQuerySet(models.QuerySet["Listing"]):
    def visible(self) -> "ListingQuerySet":
        """What readers may see. To them, a hidden listing is a removed one."""
        return self.filter(hidden=False)

    def active(self) -> "ListingQuerySet":
        return self.visible().filter(is_active=True)

    def carried_by(self, feed_name: str) -> "ListingQuerySet":
        return self.filter(source=feed_name) | self.shared_with(feed_name)

    def shared_with(self, feed_name: str) -> "ListingQuerySet":
        """Those that the feed carries while another supplies the fields."""
        return self.alias(other_sources=OTHER_SOURCES).filter(other_sources__contains=[feed_name])

    def in_category(self, category: str) -> "ListingQuerySet":
        return self.alias(key=category_key("category")).filter(
            key=category_key(Value(category)), category__isnull=False
        )


class Listing(models.Model):
    """Written only by `importer.listings.store`. The columns hold what readers see, corrections included."""

    id = ObjectIdField()
    title = models.TextField()
    description = models.TextField(null=True, blank=True)
    company = models.TextField(null=True, blank=True)
    location = models.TextField(null=True, blank=True)
    job_type = models.TextField(null=True, blank=True, choices=[(kind, kind) for kind in JOB_TYPES])
    category = models.TextField(null=True, blank=True)
    salary = models.TextField(null=True, blank=True)
    salary_min = models.DecimalField(max_digits=17, decimal_places=2, null=True, blank=True)
    salary_max = models.DecimalField(max_digits=17, decimal_places=2, null=True, blank=True)
    salary_currency = models.TextField(null=True, blank=True)
    salary_period = models.TextField(null=True, blank=True, choices=[(per, per) for per in SALARY_PERIODS])
    remote = models.BooleanField(null=True, blank=True)
    link = models.TextField(null=True, blank=True)
    source_id = models.TextField()
    external_id = models.TextField(null=True, blank=True)
    posted_date = models.DateTimeField(null=True, blank=True)
    expires_at = models.DateTimeField(null=True, blank=True)

    source = models.TextField(help_text="The feed whose copy supplies the fields.")
    sources = ArrayField(models.TextField(), help_text="The feeds that keep it open, or that had it.")
    is_active = models.BooleanField()
    hidden = models.BooleanField(db_default=False)
    feed_values = models.JSONField(
        db_default={}, help_text="For each field that an operator corrected, what the feed says."
    )

    created_at = models.DateTimeField(db_default=Now())
    updated_at = models.DateTimeField(db_default=Now())
    listed_at = models.GeneratedField(
        expression=Coalesce("posted_date", "created_at"), output_field=models.DateTimeField(), db_persist=True
    )
    sequence = models.BigIntegerField(db_default=NEXT_SEQUENCE, unique=True)
    content_hash = models.BinaryField(help_text="Of the fields as the feed gives them.")
    match_key = models.BinaryField(null=True, help_text="Of the link, title and location.")

    objects = ListingQuerySet.as_manager()

    class Meta:
        app_label = "feeds"
        default_permissions = ["view", "change"]
        indexes = [
            models.Index(name="listing_newest", fields=["listed_at", "id"], include=FILTERED_BY),
            # Its condition keeps an import, which names the source too, from reading a whole feed by it.
            models.Index(
                name="listing_by_source",
                fields=["source", "listed_at", "id"],
                include=FILTERED_BY,
                condition=Q(hidden=False),
            ),
            models.Index(
                category_key("category"),
                "listed_at",
                "id",
                name="listing_by_category",
                include=(*FILTERED_BY, "category", "source"),
                condition=Q(category__isnull=False),
            ),
            # Its few distinct keys make it tiny, so the commonest totals are the quickest.
            models.Index(
                name="listing_count", fields=["is_active", "remote", "job_type"], condition=Q(hidden=False)
            ),
            GinIndex(OTHER_SOURCES, name="listing_other_sources"),
            models.Index(name="listing_hidden", fields=["listed_at", "id"], condition=Q(hidden=True)),
            models.Index(name="listing_match", fields=["match_key"], condition=Q(match_key__isnull=False)),
        ]

    def __str__(self) -> str:
        return self.title

    def as_json(self) -> dict[str, Any]:
        return {
            "_id": self.id,
            **{wire: getattr(self, name) for name, wire in WIRE_NAMES.items()},
            "source": self.source,
            "sources": self.sources,
            "isActive": self.is_active,
            "createdAt": self.created_at,
            "updatedAt": self.updated_at,
        }


class Copy(models.Model):
    """One feed's item, and the listing that it stands for. A lower id is an older copy."""

    feed = models.ForeignKey("feeds.Feed", models.DO_NOTHING, related_name="copies", db_index=False)
    listing = models.ForeignKey(Listing, models.DO_NOTHING, related_name="copies", db_index=False)
    key = models.BinaryField()
    digest = models.BinaryField(null=True, help_text="Of the item. Null when it must be read again.")
    is_open = models.BooleanField()
    expires_at = models.DateTimeField(null=True, help_text="Null in a snapshot, which closes by omission.")
    grace_until = models.DateTimeField(null=True, help_text="Set while the item is missing from its feed.")

    class Meta:
        app_label = "feeds"
        default_permissions = []
        constraints = [
            models.UniqueConstraint(name="copy_key", fields=["feed", "key"]),
            models.UniqueConstraint(name="copy_once_a_feed", fields=["listing", "feed"]),
        ]
        indexes = [
            models.Index(name="copy_state", fields=["feed", "grace_until"]),
            models.Index(name="copy_open", fields=["feed"], condition=Q(is_open=True)),
            models.Index(name="copy_unread", fields=["feed"], condition=Q(digest=None, grace_until=None)),
            models.Index(
                name="copy_expiry", fields=["expires_at"], condition=Q(is_open=True, expires_at__isnull=False)
            ),
            models.Index(
                name="copy_grace",
                fields=["grace_until"],
                condition=Q(is_open=True, grace_until__isnull=False),
            ),
        ]


class Tombstone(models.Model):
    """A removed listing, so that those who follow the sequence learn of it."""

    id = ObjectIdField()
    source = models.TextField()
    sequence = models.BigIntegerField(db_default=NEXT_SEQUENCE, unique=True)
    removed_at = models.DateTimeField(db_default=Now())

    class Meta:
        app_label = "feeds"
        default_permissions = []
