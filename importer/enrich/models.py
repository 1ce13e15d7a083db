"""What operators have decided about companies, rules and groups, and the evidence that groups are made from."""

from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.core.validators import RegexValidator
from django.db import models
from django.db.models.functions import Now

from importer.feeds.models import LeftOut


class Company(models.Model):
    """Only a company that was merged or blocked has a row. Any other is just the `company_key` of listings."""

    key = models.TextField(primary_key=True, db_collation="C")
    name = models.TextField()
    merged_into = models.TextField(null=True, db_collation="C", help_text="The key of an unmerged company.")
    blocked_at = models.DateTimeField(null=True, help_text="Companies that were merged are blocked together.")
    blocked_by = models.TextField(default="")

    class Meta:
        default_permissions = ["view", "change"]
        verbose_name_plural = "companies"

    def __str__(self) -> str:
        return self.name


class Rule(models.Model):
    """Add, change and remove rules through `importer.enrich.rules`."""

    class Effect(models.TextChoices):
        DROP = "drop", "Drop the listings that match"
        KEEP = "keep", "Keep only the listings that match"

    name = models.CharField(
        max_length=100,
        unique=True,
        error_messages={"unique": "Another rule has this name."},
        validators=[
            RegexValidator(r"\A\w[\w. -]*\Z", "A name has only letters, digits, spaces, '_', '-' and '.'.")
        ],
    )
    effect = models.TextField(choices=Effect.choices)
    where = models.TextField()
    feeds = ArrayField(
        models.TextField(), default=list, blank=True, help_text="With none, it is for all feeds."
    )
    created_at = models.DateTimeField(db_default=Now(), editable=False)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def as_json(self) -> dict[str, Any]:
        return {"name": self.name, self.effect: self.where, "feeds": self.feeds, "createdAt": self.created_at}


class RulesProgress(models.Model):
    """One row. With it, work on the stored listings that a crash cut short is taken up again."""

    revision = models.BigIntegerField(default=0, help_text="It counts the changes to the rules.")
    applied_revision = models.BigIntegerField(default=0)
    applied_at = models.DateTimeField(null=True, help_text="What time had changed by then has been applied.")

    class Meta:
        default_permissions = []


class Evidence(models.IntegerChoices):
    """From the strongest to the weakest."""

    JOINED = 0
    POSTING = 1
    ADVERT = 2
    # One text is a part of the other. It counts unless a rival in the other's feed fits as well.
    EXCERPT = 3
    # The places or the terms agree only loosely. It counts if neither listing has a rival in the other's feed.
    LIKELY = 4
    # Nothing speaks against it. It makes no group, but lets both belong to a third listing's.
    POSSIBLE = 5


class Match(models.Model):
    """Evidence that two listings advertise one opening. It is written only under `listings_lock()`."""

    first = models.TextField(db_collation="C")
    second = models.TextField(db_collation="C")
    evidence = models.SmallIntegerField(choices=Evidence.choices)
    score = models.FloatField(help_text="Of two matches with the same evidence, the higher is taken first.")
    reason = models.TextField()

    class Meta:
        default_permissions = []
        indexes = [
            models.Index(name="match_first", fields=["first"]),
            models.Index(name="match_second", fields=["second"]),
        ]


class Decision(models.Model):
    """An operator's word on two listings. It names their copies, which outlive a merging of listings."""

    first = models.ForeignKey("feeds.Copy", models.DO_NOTHING, related_name="+", db_constraint=False)
    second = models.ForeignKey("feeds.Copy", models.DO_NOTHING, related_name="+", db_constraint=False)
    are_same = models.BooleanField()
    made_by = models.TextField(default="")
    made_at = models.DateTimeField(db_default=Now())

    class Meta:
        default_permissions = []


class Why(LeftOut):
    """The dashboard files each page under a model. This one stands for the page "Why not here?"."""

    class Meta:
        proxy = True
        default_permissions = []


class OwnChange(models.Model):
    """A change that grouping itself made, and so need not examine when its follower comes to it."""

    sequence = models.BigIntegerField(primary_key=True)

    class Meta:
        default_permissions = []
