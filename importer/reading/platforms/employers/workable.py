"""Workable's public widget API."""

from collections.abc import Iterable
from dataclasses import replace

from importer.reading.document import Document
from importer.reading.item import RawListing
from importer.reading.page import Page, joined
from importer.reading.syntax.jsontree import JsonFormat, Node


def read(document: Document, root: Node) -> Page | None:
    page = _FORMAT.read(document, root)
    return page and replace(page, listings=_merged(page.listings, root.text("name")))


def _merged(listings: Iterable[RawListing], company: str) -> Iterable[RawListing]:
    """A role that is repeated for each of its locations is one listing with them all."""
    roles: dict[str | int, RawListing] = {}
    for position, raw in enumerate(listings):
        first = roles.get(raw.id, raw)
        places = joined(*first.location.split("; "), *raw.location.split("; "), separator="; ")
        roles[raw.id or position] = first._replace(company=company, location=places)
    return roles.values()


def _adapt(item: Node) -> RawListing:
    places = [_place(place) for place in item["locations"] if place["hidden"].value is not True]
    return RawListing(
        id=item.text("shortcode"),
        link=item.text("url", "shortlink", "application_url"),
        title=item.text("title"),
        description=item.text("description"),
        location=joined(*places, separator="; ") or _place(item),
        job_type=item.text("employment_type"),
        category=item.text("department", "function"),
        remote=item.text("workplace_type", "telecommuting"),
        posted_date=item.text("published_on", "created_at"),
    )


def _place(place: Node) -> str:
    return joined(place.text("city"), place.text("region", "state"), place.text("country"))


_FORMAT = JsonFormat(
    "Workable JSON",
    items="jobs",
    item_marks=("shortcode",),
    envelope_marks=("name",),
    adapt=_adapt,
    is_snapshot=True,
)
