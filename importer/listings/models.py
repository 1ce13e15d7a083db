"""Listings, the copies of them that feeds hold, and the traces of removed ones."""

from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models import Func, Q, Value
from django.db.models.functions import Coalesce, Lower, Now

from importer.fields import FIELDS
from importer.ids import ObjectIdField
from importer.listings.columns import FieldColumns

# Taken only under the store's lock, so its order is the order of commits.
NEXT_SEQUENCE = Func(
    Value("feeds_change_sequence"), function="nextval", output_field=models.BigIntegerField()
)

# With these in an index, a million listings are filtered, counted and paged without reading the table.
FILTERED_BY = (
    *("is_active", "hidden", "withheld", "remote", "job_type", "sequence"),
    *("salary_min", "salary_max", "salary_currency", "salary_period"),
)
OTHER_SOURCES = Func(
    "sources", "source", function="array_remove", output_field=ArrayField(models.TextField())
)

# Another feed has the same job, in its group or as a copy of it.
IS_SHARED = Q(duplicate_of__isnull=False) | ~Q(also_at=[]) | Q(sources__len__gt=1)


def category_key(category: str | Value) -> Func:
    """Equal for categories that differ only in case, and short enough for any index."""
    return Func(Lower(category), 0, function="hashtextextended", output_field=models.BigIntegerField())


class ListingQuerySet(models.QuerySet["Listing"]):
    def visible(self) -> "ListingQuerySet":
        """What readers may see. To them, a hidden or withheld listing is a removed one."""
        return self.filter(hidden=False, withheld=False)

    def active(self) -> "ListingQuerySet":
        return self.visible().filter(is_active=True)

    def as_examples(self) -> "ListingQuerySet":
        """The newest first, without their descriptions."""
        return self.defer("description").order_by("-listed_at", "-id")

    def carried_by(self, feed_name: str) -> "ListingQuerySet":
        return self.filter(source=feed_name) | self.shared_with(feed_name)

    def shared_with(self, feed_name: str) -> "ListingQuerySet":
        """Those that the feed carries while another supplies the fields."""
        return self.alias(other_sources=OTHER_SOURCES).filter(other_sources__contains=[feed_name])

    def in_category(self, category: str) -> "ListingQuerySet":
        return self.alias(key=category_key("category")).filter(
            key=category_key(Value(category)), category__isnull=False
        )


class Listing(FieldColumns):
    """One advert, derived from its copies. The columns hold what readers see, corrections included."""

    id = ObjectIdField()
    source = models.TextField(help_text="The feed whose copy supplies the fields.")
    sources = ArrayField(models.TextField(), help_text="The feeds that keep it open, or that had it.")
    is_active = models.BooleanField()
    hidden = models.BooleanField(db_default=False)
    hidden_at = models.DateTimeField(null=True)
    hidden_by = models.TextField(db_default="")
    withheld = models.BooleanField(db_default=False, help_text="By a blocked company or a shared rule.")
    duplicate_of = models.TextField(null=True, db_collation="C", help_text="The id of its group's leader.")
    also_at = models.JSONField(db_default=[], help_text="The source and link of each that it leads.")
    feed_values = models.JSONField(
        db_default={}, help_text="For each field that an operator corrected, what the feed says."
    )

    created_at = models.DateTimeField(db_default=Now())
    updated_at = models.DateTimeField(db_default=Now())
    listed_at = models.GeneratedField(
        expression=Coalesce("posted_date", "created_at"), output_field=models.DateTimeField(), db_persist=True
    )
    sequence = models.BigIntegerField(db_default=NEXT_SEQUENCE, unique=True)
    derive_at = models.DateTimeField(null=True, help_text="When time alone will change its fields.")
    content_hash = models.BinaryField(null=True, help_text="Unused. Programs of earlier releases set it.")
    match_key = models.BinaryField(null=True, help_text="Of the link, title and location.")
    company_key = models.TextField(null=True, db_collation="C", help_text="Its company's spellings share it.")
    title_key = models.BigIntegerField(null=True, help_text="Equivalent titles share it.")
    posting = models.TextField(null=True, db_collation="C", help_text="The platform and the id in its link.")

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
                name="listing_count",
                fields=["is_active", "remote", "job_type"],
                condition=Q(hidden=False, withheld=False),
            ),
            GinIndex(OTHER_SOURCES, name="listing_other_sources"),
            models.Index(name="listing_hidden", fields=["listed_at", "id"], condition=Q(hidden=True)),
            models.Index(name="listing_match", fields=["match_key"], condition=Q(match_key__isnull=False)),
            models.Index(
                name="listing_kept_from_readers",
                fields=["is_active"],
                include=["sources"],
                condition=Q(hidden=True) | Q(withheld=True),
            ),
            models.Index(name="listing_due", fields=["derive_at"], condition=Q(derive_at__isnull=False)),
            models.Index(
                name="listing_leader", fields=["duplicate_of"], condition=Q(duplicate_of__isnull=False)
            ),
            # It gives a company's listings, and the candidates for a group.
            models.Index(
                name="listing_by_company",
                fields=["company_key", "is_active", "title_key", "source"],
                condition=Q(company_key__isnull=False),
            ),
            models.Index(name="listing_posting", fields=["posting"], condition=Q(posting__isnull=False)),
            models.Index(name="listing_shared", fields=["source"], condition=IS_SHARED),
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def is_visible(self) -> bool:
        return not (self.hidden or self.withheld)

    def as_json(self, *, private: bool = False) -> dict[str, Any]:
        """With `private`, it also has the fields that need a token."""
        return {
            "_id": self.id,
            **{f.public_name: getattr(self, f.name) for f in FIELDS if private or not f.private},
            "source": self.source,
            "sources": self.sources,
            "duplicateOf": self.duplicate_of,
            "alsoAt": self.also_at,
            "isActive": self.is_active,
            "createdAt": self.created_at,
            "updatedAt": self.updated_at,
        }


class Closing(models.TextChoices):
    """Why a copy closed."""

    MISSING = "missing", "the feed no longer lists it"
    EXPIRED = "expired", "its expiry date passed"
    LEFT_OUT = "left out", "the feed's own rules leave it out, or its publisher unlisted it"
    MOVED = "moved", "the feed's new address does not list it"
    FEED_GONE = "feed gone", "the feed could no longer be read"


class Copy(models.Model):
    """What one feed last said about one job. A lower id is an older copy."""

    feed = models.ForeignKey("feeds.Feed", models.DO_NOTHING, related_name="copies", db_index=False)
    listing = models.ForeignKey(Listing, models.DO_NOTHING, related_name="copies", db_index=False)
    key = models.BinaryField(help_text="A hash of the item's identity within its feed.")
    said = models.JSONField(
        null=True, help_text="Its statement's values. Null if stored before they were kept."
    )
    description = models.TextField(null=True, help_text="Null while it is the same as its listing's.")
    digest = models.BinaryField(null=True, help_text="Of the item. Null when it must be read again.")
    is_open = models.BooleanField()
    expires_at = models.DateTimeField(null=True, help_text="It closes then, even if its feed still lists it.")
    grace_until = models.DateTimeField(null=True, help_text="Set while the item is missing from its feed.")
    # Both are null for a copy whose item had expired when it was read.
    closed_at = models.DateTimeField(null=True)
    closed_because = models.TextField(null=True, choices=Closing.choices)

    class Meta:
        app_label = "feeds"
        default_permissions = []
        constraints = [
            models.UniqueConstraint(name="copy_key", fields=["feed", "key"]),
            models.UniqueConstraint(name="copy_once_a_feed", fields=["listing", "feed"]),
        ]
        indexes = [
            # Were it not partial, the planner would take it for looking up the keys of a new feed.
            models.Index(
                name="copy_state", fields=["feed", "grace_until"], condition=Q(grace_until__isnull=False)
            ),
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


class DerivationProgress(models.Model):
    """One row: which version of the derivation made the stored listings, and how far the next has got."""

    version = models.IntegerField(help_text="Every listing was derived by this version or a later one.")
    next_version = models.IntegerField(default=0, help_text="The version that the rest of the row is about.")
    last_id = models.TextField(default="", help_text="Listings are derived again in the order of their ids.")
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)

    class Meta:
        app_label = "feeds"
        default_permissions = []
