"""Atom. An entry's author is taken as its company."""

from importer.reading.document import Document
from importer.reading.formats.publishers import Habit, habits_of
from importer.reading.identity import identity_url
from importer.reading.item import RawListing
from importer.reading.page import Page, linked_page
from importer.reading.syntax.xmlstream import stream
from importer.reading.syntax.xmltree import Element, Fields, children, local_name
from importer.reading.text.joining import joined
from importer.reading.text.links import absolute_link


def read(document: Document, root: Element) -> Page | None:
    if local_name(root.tag) != "feed" or not _is_atom(root):
        return None
    home = _link(root, "alternate")
    base = identity_url(document.url).partition("?")[0] or home
    with_habits = habits_of(f"{Fields(children(root, 'title'))['title']} {home}")
    listings = (_adapt(entry, base, with_habits) for entry in stream(document, "entry"))
    return Page(
        document, "Atom", listings, next_url=linked_page(document.url, _link(root, "next")), home_url=home
    )


def _is_atom(root: Element) -> bool:
    return "atom" in root.tag.lower() or next(children(root, "entry"), None) is not None


def _adapt(entry: Element, base: str, with_habits: Habit) -> RawListing:
    fields = Fields(entry)
    link = _link(entry, "alternate") or fields["link"]
    if link and entry.base:
        link = absolute_link(link, absolute_link(entry.base, base))
    authors = (Fields(author)["name"] for author in children(entry, "author"))
    categories = (
        category.get("label") or category.get("term", "") for category in children(entry, "category")
    )
    raw = RawListing(
        id=fields["id"],
        link=link or (fields["id"] if fields["id"].startswith("http") else ""),
        title=fields["title"],
        description=fields.first_own("content", "summary"),
        company=fields["company"] or next(authors, ""),
        location=fields["location"],
        job_type=fields.first("job_type", "jobtype"),
        category=joined(*categories) or fields["category"],
        salary=fields["salary"],
        company_logo=fields.first("company_logo", "logo"),
        country=fields["country"],
        posted_date=fields.first("published", "issued", "created", "updated", "modified"),
        expires_at=fields.first("expires", "expires_at"),
    )
    return with_habits(raw, fields)


def _link(element: Element, relation: str) -> str:
    links = (link for link in children(element, "link") if link.get("rel", "alternate") == relation)
    best = min(links, key=lambda link: "html" not in link.get("type", "html"), default=None)
    return "" if best is None else best.get("href", "").strip()
