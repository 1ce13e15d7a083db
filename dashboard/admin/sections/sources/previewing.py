"""What the feed form shows beside itself: the first listings, what else could be added, and the editor."""

from collections.abc import MutableMapping
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from secrets import token_hex
from typing import Any

from dashboard.admin.sections.sources.editor.layout import Editor
from dashboard.admin.sections.sources.editor.pages import page_of
from importer.errors import FeedError, NotAFeed, Offer, UnknownFormat
from importer.feeds import operations
from importer.feeds.models import Feed
from importer.feeds.preview import Preview, preview, preview_of
from importer.http.limits import Limits
from importer.http.secrets import redact_url
from importer.reading.detection import Syntax, syntax_of
from importer.reading.document import Document
from importer.reading.engine.discovery import board_at
from importer.reading.inspection import inspect_page
from importer.reading.platforms import registry
from importer.reading.source import Source, read_first_page

PREVIEWED_ITEMS = 10
PREVIEW_SECONDS = 60
OFFERS = "offered_addresses"


@dataclass
class Shown:
    preview: Preview | None = None
    failure: str = ""
    warnings: list[str] = field(default_factory=list)
    offers: dict[str, Offer] = field(default_factory=dict)
    editor: Editor | None = None
    # Whether the editor's fields were picked by Jobmill just now.
    is_proposal: bool = False


def previewed(feed: Feed, session: MutableMapping[str, Any], *, wants_editor: bool, is_live: bool) -> Shown:
    """The feed's mapping may be unfinished."""
    shown = Shown(warnings=list(filter(None, [same_address_warning(feed)])))
    source = feed.as_source()
    # If an address that is no board leads to one, it is that of a job.
    board = None if feed.is_file or registry.for_address(feed.url) else board_at(feed.url)
    offers = [board] if board else []
    try:
        if feed.platform or not (feed.mapping or wants_editor):
            try:
                shown.preview = preview(source, _limits(), PREVIEWED_ITEMS)
                offers += shown.preview.offers
            except UnknownFormat:
                _map(source, shown, session, may_reuse=False)
        else:
            _map(source, shown, session, may_reuse=is_live)
    except NotAFeed as error:
        offers += error.offers
    except FeedError as error:
        shown.failure = str(error)
    # An address may hold a key, so it waits in the session, and its button sends a token.
    by_token = {token_hex(8): offer for offer in dict.fromkeys(offers)}
    session[OFFERS] = {token: offer.address for token, offer in by_token.items()}
    shown.offers = {token: Offer(redact_url(address), what) for token, (address, what) in by_token.items()}
    return shown


def same_address_warning(feed: Feed) -> str:
    others = operations.same_address(feed)
    return f"This address is already read by {', '.join(others)}, so it is fetched twice." if others else ""


def _map(source: Source, shown: Shown, session: MutableMapping[str, Any], *, may_reuse: bool) -> None:
    mapping: dict[str, Any] = dict(source.mapping)
    # A wrong encoding, for one, stops the sample, and must still be open to change.
    shown.editor = Editor(mapping, None) if mapping else None
    with ExitStack() as files:
        page = page_of(source, _limits(), files, session, may_reuse=may_reuse)
        if not mapping and (syntax := syntax_of(page)) is not Syntax.HTML:
            shown.editor = Editor({"format": syntax.value}, None)
        if not mapping.get("fields"):
            mapping, shown.is_proposal = _proposed(source, page), True
            source = replace(source, mapping=mapping)
        inspection = inspect_page(source, page)
        shown.editor = Editor(mapping, inspection.sample)
        if isinstance(mapping["fields"], dict) and "title" not in mapping["fields"]:
            shown.warnings.append("Pick the title, and the listings show here.")
            return
        try:
            shown.preview = preview_of(read_first_page(source, page), PREVIEWED_ITEMS)
        except FeedError as error:
            shown.failure = str(error)
        shown.warnings += [each for each in inspection.warnings if each != shown.failure]


def _proposed(source: Source, page: Document) -> dict[str, Any]:
    """The user's settings stay."""
    proposal = inspect_page(source, page).proposal
    return proposal | {key: value for key, value in source.mapping.items() if key not in (*proposal, "items")}


def _limits() -> Limits:
    """Someone is waiting, so only one page is read, and it is given up sooner than in an import."""
    limits = Limits.from_settings()
    return replace(limits, max_pages=1, download_seconds=min(limits.download_seconds, PREVIEW_SECONDS))
