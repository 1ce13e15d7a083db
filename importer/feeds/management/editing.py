"""Turns what was typed on the command line into a feed's settings."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from importer.feeds.management.options import feed_options, is_file
from importer.feeds.models import Feed
from importer.http.secrets import redact_url
from importer.reading.platforms.boards import resolve_board


def locate(source: str, or_else: str = "") -> tuple[str, bool]:
    """A source as it is stored, and whether it is a file."""
    if not is_file(source):
        return resolve_board(source.strip()), False
    path = Path(source).expanduser().absolute()
    if not path.exists():
        raise CommandError(
            f"There is no file {redact_url(source)}{or_else}. An address starts with https://."
        )
    return str(path.resolve() if path.is_file() else path), True


def apply_options(feed: Feed, options: Mapping[str, Any]) -> None:
    given = feed_options(options)
    feed.headers = given.get("headers", feed.headers)
    feed.mapping = given.get("mapping", feed.mapping)
    feed.rules = {kind: words for kind, words in (feed.rules | given.get("rules", {})).items() if words}
    feed.default_company = given.get("default_company", feed.default_company) or ""
