"""The tables of feeds, listings and imports."""

from importer.feeds.models.feeds import Feed, Problem
from importer.feeds.models.fetching import Detail, HostPace, PausedRead, SavedPage
from importer.feeds.models.imports import ImportLog, ImportStatus, ImportTotal
from importer.feeds.models.left_out import LeftOut
from importer.feeds.models.uploads import Upload
from importer.listings.models import Copy, Listing, Tombstone

__all__ = [
    "Copy",
    "Detail",
    "Feed",
    "HostPace",
    "ImportLog",
    "ImportStatus",
    "ImportTotal",
    "LeftOut",
    "Listing",
    "PausedRead",
    "Problem",
    "SavedPage",
    "Tombstone",
    "Upload",
]
