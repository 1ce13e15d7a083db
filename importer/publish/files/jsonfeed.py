"""JSON Feed 1.1. Each item's `_jobmill` extension has the listing's other fields, under the API's names."""

from typing import Any

import orjson

from importer.publish.files.jobfields import best_link
from importer.publish.files.layout import Layout, Masthead, Record
from importer.reading.formats.own import EXTENSION, GENERATOR
from scheduler.process.console import json_value


def _head(masthead: Masthead) -> str:
    feed = {
        "version": "https://jsonfeed.org/version/1.1",
        "title": masthead.title,
        "home_page_url": masthead.site,
        "feed_url": masthead.address_of("feed.json"),
        "description": masthead.description,
        EXTENSION: {"generator": GENERATOR},
    }
    return _json(feed).removesuffix("}") + ',"items":[\n'


def _item(record: Record) -> str:
    company, logo, description = record["company"], record["companyLogo"], record["description"]
    item = {
        "id": record["_id"],
        "url": best_link(record),
        "title": record["title"],
        # An item must have one of these two.
        "content_html" if description else "content_text": description or record["title"],
        "date_published": record["postedDate"] or record["createdAt"],
        "date_modified": record["updatedAt"],
        "authors": [{"name": company} | ({"avatar": logo} if logo else {})] if company else None,
        "tags": record["tags"],
        EXTENSION: {name: value for name, value in record.items() if name not in ("_id", "description")},
    }
    return _json(item)


def _json(members: dict[str, Any]) -> str:
    """The specification has no null, so a member without a value is left out."""
    present = {name: value for name, value in members.items() if value}
    return orjson.dumps(present, default=json_value, option=orjson.OPT_UTC_Z).decode()


LAYOUT = Layout("application/feed+json; charset=utf-8", _head, _item, "\n]}\n", between_items=",\n")
