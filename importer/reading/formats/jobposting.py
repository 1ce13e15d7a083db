"""schema.org JobPosting: as JSON-LD on its own, or as JSON-LD or microdata in a web page."""

import re
from collections.abc import Iterator
from itertools import chain

from importer.errors import FeedError
from importer.http.secrets import public_url
from importer.reading.document import Document
from importer.reading.item import RawListing
from importer.reading.page import THIS_PAGE, Page
from importer.reading.syntax.htmltree import parse_html
from importer.reading.syntax.jsontree import Node
from importer.reading.syntax.linkeddata import Graph, json_ld, microdata
from importer.reading.syntax.xmltree import Element
from importer.reading.text.joining import joined
from importer.reading.text.plain import MARKUP

_NAME = "schema.org JobPosting"
_TYPE = "JobPosting"
# Google requires some parts of an address, so platforms fill those that they lack with one of these.
_PLACEHOLDERS = {"unavailable", "not available", "n/a", "null", "undefined", "-"}
_ESCAPED_LINE_BREAK = re.compile(r"&(?:amp;)+(#x0*[9ad];|#0*(?:9|1[03]);)", re.IGNORECASE)


def read_html(document: Document, expected: str | None = None) -> Page:
    """`expected` is the format that the feed's mapping names, if it has one."""
    root = parse_html(document.text())
    if expected:
        raise FeedError(f"The feed is {_described(root)}, not {expected.upper()}.")
    return read_parsed(document, root)


def read_parsed(document: Document, root: Element) -> Page:
    listings = in_page(root)
    if not listings:
        raise FeedError(
            f"The address gives {_described(root)} with no JobPosting, not a feed; {_advice(root)}."
        )
    canonical = canonical_address(root)
    if len(listings) == 1 and not listings[0].link:
        listings = [listings[0]._replace(link=canonical or THIS_PAGE)]
    return Page(document, _NAME, listings, home_url=canonical)


def read_json(document: Document, root: Node) -> Page | None:
    listings = _listings(root)
    first = next(listings, None)
    return None if first is None else Page(document, _NAME, chain([first], listings))


def in_page(root: Element) -> list[RawListing]:
    """The page's postings, from its JSON-LD or else from its microdata."""
    return list(_listings(json_ld(root, _TYPE))) or list(_listings(microdata(root, _TYPE)))


def canonical_address(root: Element) -> str:
    links = (link for link in root.iter("link") if link.get("rel") == "canonical")
    return next((link.get("href", "").strip() for link in links), "")


def adapt(posting: Node, graph: Graph | None = None) -> RawListing:
    """`graph` finds the parts that the posting gives only by their "@id"."""
    resolve = (graph or Graph(posting)).resolve
    employer = resolve(posting["hiringOrganization"].first())
    logo = resolve(employer["logo"].first())
    places = [resolve(place) for place in posting["jobLocation"].members(100)]
    addresses = [resolve(place["address"].first()) if "address" in place else place for place in places]
    countries = {_part(address, "addressCountry") for address in addresses}
    identifier = posting["identifier"].first()
    raw = RawListing(
        # A PropertyValue's name is the company's, so only its value will do.
        id=identifier.text("value") if identifier.names() else str(identifier),
        link=posting.text("url"),
        title=posting.text("title", "name"),
        description=_description(posting.text("description")),
        company=str(employer) or employer.text("legalName"),
        company_logo=logo.text("url", "contentUrl") if logo.names() else str(logo),
        location=joined(*map(_place, places, addresses), separator="; ")
        or joined(*map(str, posting["applicantLocationRequirements"].members(300)), separator="; "),
        country=countries.pop() if len(countries) == 1 else "",
        postal_code=_part(addresses[0], "postalCode") if addresses else "",
        job_type=posting.text("employmentType"),
        category=posting.text("occupationalCategory", "industry"),
        # Skills are often a passage of prose, and only a list of them makes tags.
        tags=posting.text("skills") if isinstance(posting["skills"].value, list) else "",
        remote=posting.text("jobLocationType"),
        posted_date=posting.text("datePosted"),
        expires_at=posting.text("validThrough"),
    )
    return _with_pay(raw, resolve(posting["baseSalary"].first()), posting.text("salaryCurrency"))


def _listings(root: Node) -> Iterator[RawListing]:
    graph = Graph(root)
    return (adapt(posting, graph) for posting in graph.of_type(_TYPE))


def _with_pay(raw: RawListing, pay: Node, currency: str) -> RawListing:
    # The amounts are in a QuantitativeValue, or in the MonetaryAmount itself, or are a bare number or text.
    amounts = pay["value"] if pay["value"].names() else pay
    exact = amounts.text("value") if amounts.names() else str(amounts)
    is_number = exact.replace(".", "").isdecimal()
    return raw._replace(
        salary="" if is_number else exact,
        salary_min=amounts.text("minValue") or (exact if is_number else ""),
        salary_max=amounts.text("maxValue") or (exact if is_number else ""),
        salary_currency=pay.text("currency") or currency,
        salary_period=amounts.text("unitText") or pay.text("unitText"),
    )


def _description(text: str) -> str:
    """Templates escape a description once more than it needs, which turns a line break into "&amp;#xa;"."""
    if "&amp;" not in text:
        return text
    text = _ESCAPED_LINE_BREAK.sub(r"&\1", text)
    return text.replace("&amp;#", "&#") if MARKUP.search(text) else text


def _place(place: Node, address: Node) -> str:
    parts = (_part(address, name) for name in ("addressLocality", "addressRegion", "addressCountry"))
    # SuccessFactors gives the whole place as the street address.
    return joined(*parts) or _stated(str(address)) or _stated(str(place)) or _part(address, "streetAddress")


def _part(address: Node, name: str) -> str:
    return _stated(address.text(name))


def _stated(text: str) -> str:
    return "" if text.lower() in _PLACEHOLDERS else text


def _described(root: Element) -> str:
    title = (root.findtext(".//title") or "").strip()
    return f'an HTML page ("{title[:200]}")' if title else "an HTML page"


def _advice(root: Element) -> str:
    links = (
        link.get("href") for link in root.iter("link") if re.search("rss|atom|feed", link.get("type", ""))
    )
    feed = next(filter(None, links), None)
    return f"the page points to a feed at {public_url(feed)}" if feed else "it may be an error or bot check"
