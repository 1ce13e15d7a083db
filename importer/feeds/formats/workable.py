"""Workable's public widget API."""

from importer.feeds.formats.jsontree import JsonFormat, Node
from importer.feeds.formats.page import joined
from importer.feeds.item import RawListing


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


FORMAT = JsonFormat(
    "Workable JSON",
    items="jobs",
    item_marks=("shortcode",),
    envelope_marks=("name",),
    company="name",
    adapt=_adapt,
    is_snapshot=True,
)
