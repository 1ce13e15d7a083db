"""What lower layers set off here. Every command loads this module, so the work is imported when it is due."""

from functools import partial
from typing import Any

from django.db import transaction

from importer.enrich.models import Company, Rule
from importer.feeds.models import Feed
from importer.listings.models import Listing

# The settings that have a say in which listing leads a group.
_STANDING = ("priority", "platform", "url", "default_company")


def withhold_written(ids: list[str], **signal: Any) -> None:
    """It runs in the transaction that writes the listings, so no reader sees one that is to be withheld."""
    if Rule.objects.exists() or Company.objects.filter(blocked_at__isnull=False).exists():
        from importer.enrich import withholding

        withholding.decide(Listing.objects.filter(pk__in=ids))


def note_standing(instance: Any, raw: bool, **signal: Any) -> None:
    if instance.pk and not raw:
        same = Feed.objects.filter(pk=instance.pk, **{name: getattr(instance, name) for name in _STANDING})
        instance._standing_changes = not same.exists()


def choose_leaders_again(instance: Any, **signal: Any) -> None:
    if vars(instance).pop("_standing_changes", False):
        from importer.enrich.groups.regrouping import regroup_feed

        # An import takes the listings' lock and then the feed's row, so the row must be let go first.
        transaction.on_commit(partial(regroup_feed, instance.name))
