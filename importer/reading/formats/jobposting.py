"""schema.org JobPosting, as JSON-LD in a page or on its own."""

import json
import re
from collections.abc import Iterator

from lxml import etree

from importer.errors import FeedError
from importer.http.secrets import public_url
from importer.reading.document import Document
from importer.reading.item import RawListing
from importer.reading.page import Page, joined
from importer.reading.syntax.jsontree import Node
from importer.reading.syntax.xmltree import Element

_NAME = "schema.org JobPosting"
_CONTAINERS = ("@graph", "itemListElement", "item", "mainEntity")
_SCRIPT_WRAPPING = re.compile(
    r"\A[^{\[]*(?:\[CDATA\[[^{\[]*)?|(?:(?://|/\*) ?)?(?:\]\]>|-->)[\s*/]*\Z|;\s*\Z"
)


def read_html(document: Document, expected: str | None = None) -> Page:
    """`expected` is the format that the feed's mapping names, if it has one."""
    text = document.text()
    root = etree.fromstring(f"{text}<p>".encode("utf-8", "ignore"), etree.HTMLParser(encoding="utf-8"))
    if root is None:
        root = etree.Element("html")
    listings = [] if expected else [raw for script in root.iter("script") for raw in _in_script(script)]
    if not listings:
        raise _not_a_feed(root, expected)
    canonical = next(
        (link.get("href", "") for link in root.iter("link") if link.get("rel") == "canonical"), ""
    )
    if len(listings) == 1 and not listings[0].link:
        listings = [listings[0]._replace(link=canonical.strip() or public_url(document.url))]
    return Page(document, _NAME, listings, home_url=canonical)


def read_json(document: Document, root: Node) -> Page | None:
    listings = [adapt(posting) for posting in _postings(root)]
    return Page(document, _NAME, listings) if listings else None


def adapt(posting: Node) -> RawListing:
    pay = posting["baseSalary"].first()
    # The amounts are in a QuantitativeValue, or in the MonetaryAmount itself, or are a bare number or text.
    amounts = pay["value"] if pay["value"].names() else pay
    exact = amounts.text("value") if amounts.names() else str(amounts)
    is_number = exact.replace(".", "").isdecimal()
    places = joined(*map(_place, posting["jobLocation"]), separator="; ")
    identifier = posting["identifier"].first()
    return RawListing(
        # A PropertyValue's name is the company's, so only its value will do.
        id=identifier.text("value") if identifier.names() else str(identifier),
        link=posting.text("url"),
        title=posting.text("title", "name"),
        description=posting.text("description"),
        company=posting.text("hiringOrganization"),
        location=places or posting.text("applicantLocationRequirements"),
        job_type=posting.text("employmentType"),
        category=posting.text("occupationalCategory", "industry"),
        salary="" if is_number else exact,
        salary_min=amounts.text("minValue") or (exact if is_number else ""),
        salary_max=amounts.text("maxValue") or (exact if is_number else ""),
        salary_currency=pay.text("currency") or posting.text("salaryCurrency"),
        salary_period=amounts.text("unitText") or pay.text("unitText"),
        remote=posting.text("jobLocationType"),
        posted_date=posting.text("datePosted"),
        expires_at=posting.text("validThrough"),
    )


def _place(place: Node) -> str:
    address = place["address"].first()
    parts = (address.text(name) for name in ("addressLocality", "addressRegion", "addressCountry"))
    return joined(*parts) or str(address) or str(place)


def _in_script(script: Element) -> list[RawListing]:
    text = script.text or ""
    if "ld+json" not in script.get("type", "").lower() or "JobPosting" not in text:
        return []
    try:
        data = json.loads(_SCRIPT_WRAPPING.sub("", text), strict=False)
    except (ValueError, RecursionError):
        raise FeedError("The page's JobPosting is damaged or cut short: it is not valid JSON.") from None
    return [adapt(posting) for posting in _postings(Node(data))]


def _postings(nodes: Node, depth: int = 5) -> Iterator[Node]:
    for node in nodes:
        if "JobPosting" in node.text("@type"):
            yield node
        elif depth:
            for name in _CONTAINERS:
                yield from _postings(node[name], depth - 1)


def _not_a_feed(root: Element, expected: str | None) -> FeedError:
    title = (root.findtext(".//title") or "").strip()
    page = f'an HTML page ("{title[:200]}")' if title else "an HTML page"
    if expected:
        return FeedError(f"The feed is {page}, not {expected.upper()}.")
    feeds = (
        link.get("href") for link in root.iter("link") if re.search("rss|atom|feed", link.get("type", ""))
    )
    feed = next(filter(None, feeds), None)
    advice = f"the page points to a feed at {public_url(feed)}" if feed else "it may be an error or bot check"
    return FeedError(f"The address gives {page} with no JobPosting, not a feed; {advice}.")


def in_page(root: Element) -> list[RawListing]:
    return [raw for script in root.iter("script") for raw in _in_script(script)]
