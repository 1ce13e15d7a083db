"""Where listings come from, and how each source is doing."""

from datetime import timedelta
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.db.models.functions import Now

from importer.feeds import validators
from importer.feeds.models.uploads import UPLOAD_PREFIX, open_upload
from importer.http.secrets import public_url, redact_url
from importer.reading.platforms.boards import default_interval, resolve_board
from importer.reading.rules import Rules
from importer.reading.source import Source
from importer.reading.text.links import canonical_link


class Problem(models.TextChoices):
    FAILING = "failing", "Keeps failing"
    EMPTY = "empty", "Has gone empty"
    SHRUNK = "shrunk", "Lost more than half of its listings"
    GONE = "gone", "No longer exists"
    UNFILLED = "unfilled", "Has never had a listing"
    INCOMPLETE = "incomplete", "Was not read to its end"


class Feed(models.Model):
    """Add, change and remove feeds through `importer.feeds.operations`."""

    name = models.CharField(
        max_length=100,
        unique=True,
        error_messages={"unique": "Another feed has this name."},
        validators=[RegexValidator(r"\A\w[\w.-]*\Z", "A name has only letters, digits, '_', '-' and '.'.")],
        help_text="The source of its listings. It cannot be changed later.",
    )
    url = models.CharField("URL", max_length=2000, help_text="A feed, or the address of a public board.")
    is_file = models.BooleanField(default=False, editable=False)
    is_sample = models.BooleanField(default=False, editable=False)
    headers = models.JSONField(default=dict, blank=True, validators=[validators.headers])
    mapping = models.JSONField(default=dict, blank=True, validators=[validators.mapping])
    rules = models.JSONField(default=dict, blank=True, validators=[validators.rules])
    default_company = models.CharField(
        max_length=200, blank=True, validators=[validators.storable], help_text="For listings that name none."
    )
    default_country = models.CharField(
        max_length=2,
        blank=True,
        db_default="",
        default="",
        help_text="A code such as CA. It settles the places that several countries have.",
    )
    platform = models.CharField(
        max_length=50,
        blank=True,
        db_default="",
        default="",
        help_text="Only for an address that does not tell which platform serves it.",
    )
    priority = models.IntegerField(
        null=True,
        blank=True,
        help_text="Among duplicates, the listing of the feed with the highest one leads.",
    )
    interval = models.DurationField(
        blank=True,
        validators=[
            MinValueValidator(timedelta(minutes=1), "The interval must be at least one minute."),
            MaxValueValidator(timedelta(days=366), "The interval must be at most one year."),
        ],
        help_text="If left empty, one hour or the publisher's stated limit.",
    )
    paused = models.BooleanField(default=False)
    paused_at = models.DateTimeField(null=True, editable=False, help_text="Null if nobody chose to pause it.")
    created_at = models.DateTimeField(db_default=Now(), editable=False)
    next_import_at = models.DateTimeField(db_default=Now(), editable=False)

    # What the last import found. The ETag and Last-Modified hold only for the settings with that fingerprint.
    format_name = models.TextField("format", db_default="", editable=False)
    is_snapshot = models.BooleanField(db_default=False, editable=False)
    fingerprint = models.TextField(db_default="", editable=False)
    last_read_url = models.TextField(db_default="", editable=False, help_text="The address last read whole.")
    etag = models.TextField(null=True, editable=False)
    last_modified = models.TextField(null=True, editable=False)

    last_import_at = models.DateTimeField(null=True, editable=False)
    last_success_at = models.DateTimeField(null=True, editable=False)
    last_error = models.TextField(db_default="", editable=False)
    failures = models.IntegerField(db_default=0, editable=False, help_text="Failed imports in a row.")
    failing_since = models.DateTimeField(null=True, editable=False)
    closes_at = models.DateTimeField(
        null=True, editable=False, help_text="When its listings close, unless it has been read by then."
    )
    problem = models.TextField(choices=Problem.choices, db_default="", editable=False)
    open_listings = models.IntegerField(db_default=0, editable=False)

    class Meta:
        ordering = ["name"]
        permissions = [("run_feed", "Can import, pause and resume feeds")]

    def __str__(self) -> str:
        return self.name

    @property
    def safe_url(self) -> str:
        """The only form of the address that may be shown or logged."""
        if self.is_upload:
            return f"{self.url.partition('/')[2]} (uploaded)"
        return self.url if self.is_file else redact_url(self.url)

    @property
    def is_upload(self) -> bool:
        return self.is_file and self.url.startswith(UPLOAD_PREFIX)

    @property
    def task_key(self) -> str:
        """The no-overlap key of its imports."""
        return f"feed:{self.name}"

    @property
    def has_moved(self) -> bool:
        """Whether its copies came from another address. A new key in the same address does not count."""
        before, now = (canonical_link(public_url(url)) for url in (self.last_read_url, self.url))
        return bool(self.last_read_url) and before != now

    def clean(self) -> None:
        self.headers, self.mapping, self.rules = self.headers or {}, self.mapping or {}, self.rules or {}
        if self.url and not self.is_file:
            self.url = resolve_board(self.url.strip())
            if reason := validators.objection_to_url(self.url):
                raise ValidationError({"url": reason})
        if self.default_country:
            self.default_country = validators.country_code(self.default_country)
        if self.interval is None:
            self.interval = default_interval(self.url)

    def recount(self) -> None:
        open_listings = self.copies.filter(is_open=True).count()
        Feed.objects.filter(pk=self.pk).update(open_listings=open_listings)

    def as_source(self) -> Source:
        return Source(
            self.url,
            headers=self.headers,
            mapping=self.mapping,
            rules=Rules.parse(self.rules),
            default_company=self.default_company or None,
            is_file=self.is_file,
            platform=self.platform or None,
            default_country=self.default_country or None,
            opener=partial(open_upload, self.url) if self.is_upload else None,
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "url": self.safe_url,
            "headers": sorted(self.headers),
            "mapping": self.mapping,
            "rules": self.rules,
            "defaultCompany": self.default_company or None,
            "defaultCountry": self.default_country or None,
            "platform": self.platform or None,
            "priority": self.priority,
            "intervalSeconds": int(self.interval.total_seconds()),
            "paused": self.paused,
            "format": self.format_name or None,
            "openListings": self.open_listings,
            "problem": self.problem or None,
            "failures": self.failures,
            "lastError": self.last_error or None,
            "listingsCloseAt": self.closes_at,
            "lastImportAt": self.last_import_at,
            "lastSuccessAt": self.last_success_at,
            "nextImportAt": None if self.paused else self.next_import_at,
        }
