"""The files of a Jobmill channel. They state every field, so nothing is guessed as it is for other publishers."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

from importer.reading.document import Document
from importer.reading.formats.elements import ElementNames
from importer.reading.formats.jsonlist import adapt_each
from importer.reading.item import RawListing
from importer.reading.mapping.names import MAPPED_FIELDS
from importer.reading.page import Page
from importer.reading.syntax.csvstream import Header, Rows, column_key
from importer.reading.syntax.jsontree import Node
from importer.reading.syntax.xmlstream import records
from importer.reading.syntax.xmltree import Element, Fields, children, local_name

GENERATOR = "Jobmill"
EXTENSION = "_jobmill"

_SAME_NAMES = (
    *(
        "title",
        "description",
        "company",
        "company_logo",
        "location",
        "category",
        "tags",
        "remote",
        "workplace",
    ),
    *("seniority", "salary", "salary_min", "salary_max", "salary_currency", "salary_period", "extra"),
)
# Each has its name in RSS, and then in Indeed's XML.
_ELEMENTS = ElementNames(
    id=("guid", "referencenumber"),
    link=("link", "url"),
    job_type=("job_type", "jobtype"),
    posted_date=("pubdate", "date"),
    expires_at=("expires_at", "expirationdate"),
    postal_code=("postal_code", "postalcode"),
    country=("countries",),
    apply_link=("apply_url",),
    **{name: (name,) for name in _SAME_NAMES},
)
_COLUMNS = {column_key(column): name for column, name in MAPPED_FIELDS.items()} | {
    "countries": "country",
    "extra": "extra",
}
_CSV_MARKS = {"id", "sourceid", "pageurl", "attribution"}
# A spreadsheet would take the cell for a formula without this apostrophe.
_FORMULA_GUARD = re.compile(r"\A'(?=\s*[=+@-])")


def read_xml(document: Document, root: Element) -> Page | None:
    is_rss = local_name(root.tag) == "rss"
    about = Fields(child for child in next(children(root, "channel"), root) if not len(child))
    if about["generator"] != GENERATOR:
        return None
    if is_rss:
        return Page(document, "RSS", _elements(document, "item"))
    return Page(document, "Indeed XML", _elements(document, "job"), is_snapshot=True)


def read_json(document: Document, root: Node) -> Page | None:
    if root[EXTENSION].text("generator") != GENERATOR or not isinstance(root["items"].value, list):
        return None
    return Page(document, "JSON Feed", adapt_each(root["items"], _json_item))


def read_csv(document: Document, header: Header) -> Page | None:
    """It is no snapshot, since people filter such a file in a spreadsheet and save it again."""
    if not _CSV_MARKS.issubset(map(column_key, header.names)):
        return None
    page = Page(document, "CSV", ())
    return replace(page, listings=_rows(Rows(document, header), page))


def _elements(document: Document, name: str) -> Iterator[RawListing]:
    for _, fields in records(document, name):
        raw = _ELEMENTS.read(fields)
        filled_in = (MAPPED_FIELDS[field] for field in fields["filled_in"].split() if field in MAPPED_FIELDS)
        yield raw._replace(**dict.fromkeys(filled_in, "")) if "filled_in" in fields else raw


def _json_item(item: Node) -> RawListing:
    job = item[EXTENSION]
    countries = dict.fromkeys(place.text("country") for place in job["places"].members(300))
    return RawListing(**{name: job.text(member) for member, name in MAPPED_FIELDS.items()})._replace(
        id=item.text("id"),
        description=item.text("content_html"),
        country=", ".join(filter(None, countries)),
        extra=json.dumps({name: job["extra"].text(name) for name in job["extra"].names()}),
    )


def _rows(rows: Rows, page: Page) -> Iterator[RawListing]:
    for cells, fault in rows:
        stated = {
            _COLUMNS[key]: _FORMULA_GUARD.sub("", cell) for key, cell in cells.items() if key in _COLUMNS
        }
        yield RawListing(**stated, fault=fault)
    page.evidence.gap = rows.gap
