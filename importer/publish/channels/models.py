"""A channel, and what it holds. Its files, the API and pushes all ask here, so they always agree."""

import secrets
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from django.core.exceptions import ValidationError
from django.db import models

from importer.listings.models import Listing
from importer.publish.channels import checks, links
from importer.search.errors import SelectionError

if TYPE_CHECKING:
    from importer.search.selection import Selection


def new_secret() -> str:
    return secrets.token_urlsafe(24)


class ChannelQuerySet(models.QuerySet["Channel"]):
    def find(self, name: str) -> "Channel | None":
        """Takes any text, such as a part of an address."""
        return self.filter(name=name).first() if name.isprintable() else None


class Channel(models.Model):
    """Add, change and remove channels through `importer.publish.channels.operations`."""

    name = models.TextField(primary_key=True, help_text="It is part of each address, and cannot be changed.")
    title = models.TextField(blank=True, help_text="What readers call it. If left empty, its name.")
    where = models.TextField(blank=True, help_text="Which listings it holds. If left empty, all of them.")
    public = models.BooleanField(default=False, help_text="Anyone may read it, with no token or secret.")
    page_template = models.TextField(
        blank=True, help_text="A listing's page on your site, such as https://board.example/jobs/{id}."
    )
    tracking = models.JSONField(default=dict, blank=True, help_text="Parameters that are added to links.")
    newest = models.PositiveIntegerField(
        default=100, help_text="How many listings rss.xml and feed.json hold."
    )
    secret = models.TextField(default=new_secret, editable=False)
    updated_at = models.DateTimeField(auto_now=True)

    objects = ChannelQuerySet.as_manager()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        """If `where` is wrong, the error's `__cause__` is the SelectionError, which can point at the mistake."""
        if objections := checks.objections(self):
            raise ValidationError(objections)
        try:
            self.selection()
        except SelectionError as error:
            raise ValidationError({"where": str(error)}) from error

    def selection(self) -> "Selection":
        """The active listings that lead their group and match. Raises SelectionError.

        A duplicate that matches does not bring in a leader that does not. So everything in a channel matches
        its `where`, and a listing enters or leaves only when it changes itself, or as it ages.
        """
        return self._select(distinct=True)

    def listings(self) -> models.QuerySet[Listing]:
        """What it holds at this moment, newest first."""
        return self.selection().listings()

    def among(self, ids: Iterable[str]) -> set[str]:
        """Those of these listings that it holds."""
        return self.selection().among(ids)

    def left_to_other_leaders(self) -> int:
        """The number of jobs that it lacks although a duplicate matches, because their leader does not."""
        matching = self._select(distinct=False).listings().order_by()
        leaders = matching.exclude(duplicate_of=None).values("duplicate_of")
        held = self.listings().filter(pk__in=leaders).count()
        return leaders.distinct().count() - held

    def view(self, listing: Listing) -> dict[str, Any]:
        """The listing as the channel shows it, under the API's names. It has no private field."""
        return self.present(listing.as_json())

    def present(self, record: dict[str, Any]) -> dict[str, Any]:
        """Turns the API's form of a listing into the channel's, in place."""
        record["attribution"] = {"name": record["source"], "url": links.site_of(record["link"])}
        record["pageUrl"] = links.page_address(self.page_template, record["_id"], record["title"])
        for name in ("link", "applyLink"):
            record[name] = links.tracked(record[name], self.tracking)
        return record

    def as_json(self) -> dict[str, Any]:
        """Its settings, without the secret."""
        return {
            "name": self.name,
            "title": self.title,
            "where": self.where,
            "public": self.public,
            "pageTemplate": self.page_template,
            "tracking": self.tracking,
            "newest": self.newest,
        }

    def _select(self, *, distinct: bool) -> "Selection":
        """A public channel cannot select by a private field, since what it holds would give the value away."""
        from importer.search.selection import Audience, Selection  # Every command would pay for pydantic.

        audience = Audience.PUBLIC if self.public else Audience.TOKEN
        return Selection.of(audience, where=self.where, distinct=distinct)


class Edition(models.Model):
    """Since when one of a channel's files has been as it is. No listing's own time shows that another left."""

    channel = models.ForeignKey(Channel, models.CASCADE, related_name="+", db_index=False)
    file = models.TextField()
    tag = models.TextField(help_text="A digest of all that the file is made from.")
    since = models.DateTimeField()

    class Meta:
        default_permissions = []
        constraints = [models.UniqueConstraint(name="edition_once_a_file", fields=["channel", "file"])]
