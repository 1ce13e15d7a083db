"""API tokens, the keys of requests that must not be repeated, and what keeps a cursor of changes valid."""

from django.db import models
from django.db.models import Q
from django.db.models.functions import Now


class Token(models.Model):
    """Create and revoke tokens through `dashboard.api.tokens`. The secret itself is never stored."""

    name = models.CharField(max_length=100, help_text="Who or what uses it.")
    can_write = models.BooleanField(default=False, help_text="Whether it may start imports.")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(db_default=Now(), editable=False)
    last_used_at = models.DateTimeField(null=True, editable=False)
    revoked_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        verbose_name = "API token"
        ordering = ["name", "id"]
        default_permissions = ["add", "change", "view"]
        constraints = [
            models.UniqueConstraint(
                name="token_name",
                fields=["name"],
                condition=Q(revoked_at=None),
                violation_error_message="Another token has this name. Revoke it, or choose another name.",
            )
        ]

    def __str__(self) -> str:
        return self.name


class IdempotencyKey(models.Model):
    digest = models.CharField(
        max_length=64, primary_key=True, help_text="Of the caller, the feed and the key."
    )
    task_id = models.UUIDField(null=True)

    class Meta:
        default_permissions = []


class ChangeHistory(models.Model):
    """One row, which tells the cursors that still lead to every change. `dashboard.api.cursors` keeps it."""

    era = models.IntegerField(default=0, help_text="The era of the cursors that are given out now.")
    first_era = models.IntegerField(default=0, help_text="The first era since the last restore.")
    pruned_through = models.BigIntegerField(
        default=0, help_text="The last pruned tombstone's sequence number."
    )
    table_id = models.BigIntegerField(help_text="PostgreSQL's id of this table, which a restore changes.")
    began_at = models.DateTimeField(db_default=Now())

    class Meta:
        default_permissions = []


class ChangeReader(models.Model):
    """How far a caller of /jobs/changes has read. Later tombstones are kept for it."""

    caller = models.TextField(primary_key=True)
    sequence = models.BigIntegerField()

    class Meta:
        default_permissions = []
