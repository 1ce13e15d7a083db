"""`jobmill loaddata`: Django's, which leaves the database as an import would expect to find it."""

from collections.abc import Sequence
from typing import Any

from django.core.management.commands import loaddata
from django.db import connection

from config.local import backups
from importer.feeds.models import Feed

# Django moves on only the sequences of primary keys. The next change must come after every loaded one.
MOVE_SEQUENCE_ON = """
    SELECT setval('feeds_change_sequence', greatest(
        last_value, (SELECT max(sequence) FROM feeds_listing), (SELECT max(sequence) FROM feeds_tombstone)))
    FROM feeds_change_sequence"""


class Command(loaddata.Command):
    def loaddata(self, fixture_labels: Sequence[str]) -> None:
        self.has_only_default_feeds = not backups.holds_data()
        super().loaddata(fixture_labels)
        with connection.cursor() as cursor:
            cursor.execute(MOVE_SEQUENCE_ON)

    def save_obj(self, obj: Any) -> bool:
        # In an empty home, the loaded feeds take the place of the default ones, whose names they may have.
        if self.has_only_default_feeds and isinstance(obj.object, Feed):
            Feed.objects.all().delete()
            self.has_only_default_feeds = False
        saved: bool = super().save_obj(obj)
        return saved
