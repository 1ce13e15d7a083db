"""Keeps each listing's search document up to date. It follows the changes, so imports never wait for it."""

from typing import Any

import dramatiq
from django.db import connection, transaction
from django.db.models import Model

from importer.listings.changes import Changes
from importer.listings.followers.follower import Follower, task_message
from importer.search.models import Document, Progress

BATCH = 1_000

TEXT_DIGEST = "hashtextextended(concat(%s), 0)"
_DIGEST = TEXT_DIGEST % "title, '|', company, '|', location, '|', description"

# Most changes leave a listing's text as it is. The digest tells, and the document is then left alone.
# Splitting a description into words is nearly all of the cost, so one that several listings share, as when a
# job is open in several cities, is split once.
_INDEX = f"""
    WITH changed AS MATERIALIZED (
        SELECT id, title, company, location, coalesce(description, '') AS description, text.digest
        FROM feeds_listing AS listing, {_DIGEST} AS text (digest)
        WHERE id = ANY(%s)
            AND text.digest IS DISTINCT FROM (SELECT digest FROM search_document WHERE id = listing.id)
    ), split AS MATERIALIZED (
        SELECT description, search_description(description) AS words FROM changed GROUP BY description)
    INSERT INTO search_document (id, words, digest)
    SELECT id, search_heading(title, company, location) || words, digest FROM changed JOIN split USING (description)
    ON CONFLICT (id) DO UPDATE SET words = excluded.words, digest = excluded.digest"""


class _SearchFollower(Follower):
    def cursor_row(self) -> tuple[type[Model], object]:
        return Progress, 1

    def message(self) -> dramatiq.Message[Any]:
        return task_message("index_descriptions", "default", key="index-descriptions")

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
