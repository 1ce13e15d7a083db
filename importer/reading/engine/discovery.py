"""Finds what can be read for a careers page: the boards that it links to or embeds, its feeds, its sitemap."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from urllib.parse import urljoin

from importer.errors import FeedError, Offer
from importer.http.secrets import public_url
from importer.reading.document import Document
from importer.reading.engine.client import Client
from importer.reading.engine.lists import platform_of_content
from importer.reading.platforms import registry
from importer.reading.platforms.exchange import Request
from importer.reading.syntax.htmltree import parse_html

_MOST_OFFERS = 8
_MOST_ADDRESSES = 3000
# Anywhere in the page, since a board is as often named in a script as in a link.
_ADDRESS = re.compile(r"""(?:https?:|(?<=["'=]))//([\w-]{1,63}(?:\.[\w-]{1,63}){1,8}[^\s"'<>\\`)]{0,500})""")
_FEED_TYPE = re.compile(r"application/(?:rss\+xml|atom\+xml|feed\+json)", re.IGNORECASE)
_FEED_LINK = re.compile(r"(?:\.rss|\.atom|/rss|/feed|(?:jobs?|feed|rss)[\w-]*\.xml)/?(?:\?|$)", re.IGNORECASE)
_ABOUT_JOBS = re.compile(r"job|career|vacanc|position|opening|stellen|emploi|empleo", re.IGNORECASE)


def board_at(address: str) -> Offer | None:
    """The board that is at this address, or that the job at this address is on. It makes no request."""
    platform = registry.for_address(address)
    board = platform.match(address) if platform else registry.board_of(address)
    platform = platform or (registry.for_address(board) if board else None)
    return Offer(board, f"{platform.title} board") if board and platform else None


def offers_for(page: Document, client: Client) -> list[Offer]:
    """The best first. The sitemap is looked for only if there is no board."""
    markup = page.text()
    boards = boards_in(markup)
    links = list(_links(markup, page.url))
    offers = [*boards, *links]
    if not boards and not any(offer.what == "sitemap" for offer in links):
        with suppress(FeedError):
            offers += _sitemaps(page.url, client)
    return list({offer.address: offer for offer in offers}.values())[:_MOST_OFFERS]


def boards_in(markup: str) -> list[Offer]:
    text = re.sub(r"\\+/|\\u002[fF]", "/", markup)
    addresses = dict.fromkeys(html.unescape(found[1]) for found in _ADDRESS.finditer(text))
    offers = (board_at(f"https://{address}") for address in islice(addresses, _MOST_ADDRESSES))
    return list(dict.fromkeys(filter(None, offers)))[:_MOST_OFFERS]


def _links(markup: str, url: str) -> Iterator[Offer]:
    for link in parse_html(markup).iter("link", "a"):
        target = link.get("href", "").strip()[:2000]
        is_sitemap = link.get("rel") == "sitemap"
        if not (is_sitemap or _FEED_TYPE.match(link.get("type", "")) or _FEED_LINK.search(target)):
            continue
        with suppress(ValueError):
            address = urljoin(public_url(url), target)
            if target and address.startswith(("http://", "https://")) and "/comments/" not in address:
                yield Offer(address, "sitemap" if is_sitemap or "sitemap" in target else "feed")


def _sitemaps(url: str, client: Client) -> list[Offer]:
    named = [urljoin(url, address) for address in client.robots.sitemaps(url) if "[" not in address]
    if not named:
        usual = urljoin(public_url(url), "/sitemap.xml")
        named = [usual] if platform_of_content(client.ask_once(Request.page(usual))) else []
    about_jobs = [
        address for address in named if _ABOUT_JOBS.search(address.partition("//")[2].partition("/")[2])
    ]
    return [Offer(address, "sitemap") for address in about_jobs or named]
