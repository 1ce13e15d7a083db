"""Which files a channel has, and which listings go into each."""

import re
from math import ceil
from typing import NamedTuple

from django.db.models import QuerySet

from importer.listings.models import Listing
from importer.publish.channels.models import Channel
from importer.publish.files import indeed, jobscsv, jsonfeed, rss, sitemap
from importer.publish.files.layout import Layout

SITEMAP = "sitemap.xml"
PURPOSES = {
    "rss.xml": "Readers, Slack and WordPress importers",
    "feed.json": "Readers and scripts",
    "indeed.xml": "Aggregators",
    "jobs.csv": "Spreadsheets",
    SITEMAP: "Search engines",
}

_OF_THE_NEWEST = {"rss.xml": rss.LAYOUT, "feed.json": jsonfeed.LAYOUT}
_OF_ALL = {"indeed.xml": indeed.LAYOUT, "jobs.csv": jobscsv.LAYOUT}
_SITEMAP_PART = re.compile(r"sitemap-([1-9][0-9]{0,4})\.xml")


class NoSuchFile(Exception):
    """The message is for a reader who may see the channel."""


class Contents(NamedTuple):
    layout: Layout
    listings: QuerySet[Listing]
    # What else the file's text depends on, beside its listings and the channel's settings.
    version: str = ""


def file_names(channel: Channel) -> list[str]:
    return [name for name in PURPOSES if name != SITEMAP or channel.page_template]


def path_of(channel: Channel, name: str, *, with_secret: bool) -> str:
    """The file's address, from the root of the site."""
    return f"/channels/{channel.name}/{name}" + (f"?key={channel.secret}" if with_secret else "")


def contents_of(channel: Channel, name: str) -> Contents:
    if name in _OF_THE_NEWEST:
        return Contents(_OF_THE_NEWEST[name], channel.listings()[: channel.newest])
    if name in _OF_ALL:
        return Contents(_OF_ALL[name], channel.listings())
    if part := _SITEMAP_PART.fullmatch(name):
        return _sitemap(channel, int(part[1]))
    if name == SITEMAP:
        return _sitemap(channel, None)
    raise NoSuchFile(f"This channel has the files {', '.join(file_names(channel))}.")


def _sitemap(channel: Channel, part: int | None) -> Contents:
    if not channel.page_template:
        raise NoSuchFile("A sitemap needs the channel's page template, and this channel has none.")
    # In the order of ids, a new listing goes into the last part, and the other parts stay as they are.
    listings, size = channel.listings().order_by("pk"), sitemap.MOST_ADDRESSES
    parts = max(1, ceil(listings.count() / size))
    if part is None and parts > 1:
        return Contents(sitemap.index_of(parts), listings.none(), version=f"{parts} parts")
    if part and part > parts:
        raise NoSuchFile(f"The sitemap ends at part {parts}.")
    start = ((part or 1) - 1) * size
    return Contents(sitemap.LAYOUT, listings[start : start + size])
