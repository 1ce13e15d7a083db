"""Narrows listings by a search text."""

from typing import TypeVar

from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from importer.feeds.models import Listing
from importer.search.models import Progress
from importer.search.syntax import parse

Listings = TypeVar("Listings", bound=QuerySet[Listing])

_MATCHES = """
    SELECT id FROM search_document WHERE words @@ %s::tsquery
    UNION ALL
    SELECT id FROM feeds_listing WHERE sequence > %s AND search_heading(title, company, location) @@ %s::tsquery"""


def search(listings: Listings, text: str) -> Listings:
    """Those that match, in the same order. A blank text matches all."""
    if not text.strip():
        return listings
    if not (query := parse(text)):
        return listings.none()
    return listings.filter(pk__in=RawSQL(_MATCHES, [query, Progress.current(), query]))
