"""The tables of feeds, listings and imports."""

from importer.feeds.models.feeds import Feed, Problem
from importer.feeds.models.imports import ImportLog, ImportStatus, ImportTotal
from importer.listings.models import Copy, Listing, Tombstone

__all__ = ["Copy", "Feed", "ImportLog", "ImportStatus", "ImportTotal", "Listing", "Problem", "Tombstone"]
