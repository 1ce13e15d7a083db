"""Keeps each listing's search document up to date. It follows the changes, so imports never wait for it."""

from typing import Any

import dramatiq
from django.db import connection, transaction
from django.db.models import Model

from importer.listings.changes import Changes
from importer.listings.followers.follower import Follower
from importer.search.models import Document, Progress

BATCH = 1_000

TEXT_DIGEST = "hashtextextended(concat(%s), 0)"
_DIGEST = TEXT_DIGEST % "title, '|', company, '|', location, '|', description"

# Most changes leave a listing's text as it is. The digest tells, and the document is then left alone.
_INDEX = f"""
    INSERT INTO search_document (id, words, digest)
    SELECT id, search_heading(title, company, location) || search_description(description), text.digest
    FROM feeds_listing AS listing,
        {_DIGEST} AS text (digest)
    WHERE id = ANY(%s) AND text.digest IS DISTINCT FROM (SELECT digest FROM search_document WHERE id = listing.id)
    ON CONFLICT (id) DO UPDATE SET words = excluded.words, digest = excluded.digest"""


class _SearchFollower(Follower):
    def cursor_row(self) -> tuple[type[Model], object]:
        return Progress, 1

    def message(self) -> dramatiq.Message[Any]:
        from importer.search.actors import index_descriptions

        return index_descriptions.message_with_options(no_overlap_key="index-descriptions")

    def rebuild(self) -> None:
        """The old documents serve searches until each is written again."""
        with transaction.atomic():
            super().rebuild()
            Document.objects.update(digest=0)


def search_follower() -> Follower:
    return _SearchFollower("search", _index, BATCH, fields=())


def index_batch() -> int:
    """Index the next changes, and return how many. At 0, none are left or another process has them."""
    return search_follower().step(wait=False)


def _index(changes: Changes) -> None:
    Document.objects.filter(pk__in=changes.removed_ids).delete()
    with connection.cursor() as cursor:
        cursor.execute(_INDEX, [[listing.pk for listing in changes.listings]])
