"""Remote OK's JSON API."""

from importer.reading.document import Document
from importer.reading.formats import jsonlist
from importer.reading.item import RawListing
from importer.reading.page import Page
from importer.reading.platforms.declaration import Checked, Entry, Kind, ListPage, Platform
from importer.reading.platforms.exchange import Answer
from importer.reading.platforms.recognition import page_of
from importer.reading.syntax.jsontree import Node


def read(document: Document, root: Node) -> Page | None:
    return page_of(PLATFORM, Answer.parsed(document, json=root))


def _read_list(answer: Answer) -> ListPage | None:
    first = answer.json.first()
    if not isinstance(answer.json.value, list) or not (
        "legal" in first or ("position" in first and "epoch" in first)
    ):
        return None
    # The first element is a legal notice.
    items = (item for item in answer.json if "legal" not in item)
    return ListPage(map(Entry, jsonlist.adapt_each(items, _adapt)))


def _adapt(item: Node) -> RawListing:
    from ftfy import fix_encoding

    return RawListing(
        id=item.text("id"),
        link=item.text("url", "apply_url"),
        apply_link=item.text("apply_url"),
        title=item.text("position"),
        # Remote OK encodes its text twice. The short fields of every feed are mended later.
        description=fix_encoding(item.text("description")),
        company=item.text("company"),
        company_logo=item.text("company_logo", "logo"),
        location=item.text("location"),
        category=item.text("tags"),
        tags=item.text("tags"),
        salary_min=item.text("salary_min"),
        salary_max=item.text("salary_max"),
        remote="true",
        posted_date=item.text("date", "epoch"),
    )


PLATFORM: Platform = Platform(
    name="remoteok",
    title="Remote OK",
    shown_as="Remote OK JSON",
    kind=Kind.BOARD,
    example="https://remoteok.com/api",
    checked=Checked.REAL,
    addresses={r"remoteok\.(?:com|io)/api": ""},
    read_list=_read_list,
    is_snapshot=False,
)
