"""JSON Feed, with the JobPosting that Teamtailor adds to each item."""

from importer.reading.document import Document
from importer.reading.formats import jobposting
from importer.reading.formats.jsonlist import adapt_each
from importer.reading.item import RawListing
from importer.reading.page import Page, linked_page
from importer.reading.syntax.jsontree import Node
from importer.reading.text.description import text_to_html


def read(document: Document, root: Node) -> Page | None:
    items = root["items"]
    if "jsonfeed.org" not in root.text("version") or not isinstance(items.value, list):
        return None
    is_teamtailor = "_jobposting" in items.first() or ".teamtailor.com/" in root.text("feed_url")
    company = root.text("title") if is_teamtailor else ""
    return Page(
        document,
        "Teamtailor JSON Feed" if is_teamtailor else "JSON Feed",
        adapt_each(items, lambda item: _adapt(item, company)),
        is_snapshot=is_teamtailor,
        next_url=linked_page(document.url, root.text("next_url")),
        home_url=root.text("home_page_url"),
    )


def _adapt(item: Node, company: str) -> RawListing:
    posting = jobposting.adapt(item["_jobposting"])
    return posting._replace(
        id=item.text("id"),
        link=item.text("url", "external_url") or posting.link,
        title=item.text("title") or posting.title,
        description=item.text("content_html")
        or posting.description
        or text_to_html(item.text("content_text", "summary")),
        company=posting.company or company or item.text("authors", "author"),
        company_logo=posting.company_logo or item["authors"].first().text("avatar"),
        apply_link=item.text("external_url"),
        category=item.text("tags") or posting.category,
        tags=item.text("tags") or posting.tags,
        posted_date=item.text("date_published", "date_modified") or posting.posted_date,
    )
