"""Declares the follower that keeps the search index."""

from importer.listings.followers.follower import Follower
from importer.search.indexing import search_follower


def followers() -> list[Follower]:
    return [search_follower()]
