"""Tells a platform's list by its content, for a saved file or a host that no platform is known to have."""

from collections.abc import Sized
from dataclasses import dataclass

from importer.reading.document import Document
from importer.reading.formats import jobposting
from importer.reading.page import Page
from importer.reading.platforms.declaration import Kind, ListPage, Platform
from importer.reading.platforms.exchange import Answer
from importer.reading.platforms.registry import platforms
from importer.reading.syntax.jsontree import Node
from importer.reading.syntax.xmltree import Element


@dataclass(frozen=True, kw_only=True)
class Recognised(Page):
    """A platform's list, read like any other document: a next page is followed only if a GET gives it."""

    platform: Platform


def read_json(document: Document, root: Node) -> Page | None:
    return _read(Answer.parsed(document, json=root))


def read_xml(document: Document, root: Element) -> Page | None:
    return _read(Answer.parsed(document, xml=root))


def read_html(document: Document, root: Element) -> Page | None:
    # The page of one job is that job, even if it lists others beside it.
    return None if jobposting.in_page(root) else _read(Answer.parsed(document, html=root))


def page_of(platform: Platform, answer: Answer) -> Page | None:
    found = platform.read_list(answer)
    if found is None:
        return None
    # Many platforms' lists look alike when they are empty.
    is_empty = isinstance(found.entries, Sized) and not found.entries
    return (
        None
        if is_empty and not platform.recognises_empty(answer.json)
        else as_page(platform, answer.document, found)
    )


def as_page(platform: Platform, document: Document, found: ListPage) -> Page:
    following = found.next_request
    return Recognised(
        document,
        platform.format_name,
        (entry.listing for entry in found.entries),
        platform.is_snapshot,
        following.url if following and following.method == "GET" else None,
        found.home_url,
        found.evidence,
        platform=platform,
    )


def _read(answer: Answer) -> Page | None:
    # What any site may publish is a format, which has a reader of its own.
    candidates = [platform for platform in platforms() if platform.kind != Kind.SITE]
    for platform in candidates:
        if page := page_of(platform, answer):
            return page
    for platform in () if answer.document.url else candidates:
        if platform.read_detail and (job := platform.read_detail(answer)) and job.title:
            return Page(answer.document, f"{platform.title} job", [job])
    return None
