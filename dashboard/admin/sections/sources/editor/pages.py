"""Keeps a feed's first page while its mapping is edited, so that a change asks its host for nothing."""

import json
from collections.abc import MutableMapping
from contextlib import ExitStack, suppress
from hashlib import sha256
from typing import Any

from importer.errors import FeedError
from importer.feeds import uploads
from importer.feeds.models.uploads import open_upload
from importer.http.limits import Limits
from importer.http.secrets import public_url
from importer.reading.document import Document
from importer.reading.inspection import first_page
from importer.reading.source import Source

SESSION_KEY = "mapped_page"


def page_of(
    source: Source, limits: Limits, files: ExitStack, session: MutableMapping[str, Any], *, may_reuse: bool
) -> Document:
    """Raises FeedError."""
    request = sha256(json.dumps([source.location, dict(source.headers)]).encode()).hexdigest()
    kept = session.get(SESSION_KEY, {})
    if may_reuse and kept.get("request") == request:
        with suppress(FeedError):  # It has been pruned.
            return Document(open_upload(kept["location"]), limits, kept["url"], kept["charset"])
    page = first_page(source, limits, files)
    session.pop(SESSION_KEY, None)
    if not source.is_file and 0 < page.size <= uploads.MOST_BYTES:
        page.file.seek(0)
        session[SESSION_KEY] = {
            "request": request,
            "location": uploads.store(page.file, "page"),
            "url": public_url(page.url),
            "charset": page.charset,
        }
    return page
