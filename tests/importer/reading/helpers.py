"""Small feeds, and short ways to read them."""

import json
import os
from contextlib import contextmanager
from pathlib import Path
from tempfile import gettempdir

import pytest

from importer.errors import FeedError
from importer.feeds.preview import preview
from importer.http.limits import Limits
from importer.reading.source import Source, open_feed

FIXTURES = Path(__file__).parent / "fixtures"
FEEDS = sorted(path for path in FIXTURES.iterdir() if path.suffix not in (".expected", ".mapping"))


def mapping_of(fixture):
    path = Path(f"{fixture}.mapping")
    return json.loads(path.read_bytes()) if path.exists() else {}


def item(title="Cook", **fields):
    return f"<item>{''.join(f'<{k}>{v}</{k}>' for k, v in {'title': title, **fields}.items())}</item>"


def rss(*items, channel=""):
    return f'<rss version="2.0"><channel>{channel}{"".join(items)}</channel></rss>'


def json_feed(*items, **envelope):
    return json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": items, **envelope})


@contextmanager
def _saved(content, options):
    """Always at one path, since a feed's location is a part of its items' hashes."""
    path = Path(gettempdir(), f"jobmill-test-feed-{os.getpid()}")
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    try:
        yield Source(str(path), is_file=True, **options)
    finally:
        path.unlink()


def read(content, limits=None, **options):
    """The preview of a file with this content."""
    with _saved(content, options) as source:
        return preview(source, Limits(**limits or {}))


def items(content, **options):
    with _saved(content, options) as source, open_feed(source, Limits()) as reading:
        return [one for batch in reading.batches(100) for one in batch]


def only(content, **options):
    (listing,) = read(content, **options).listings
    return listing


def loopback(**limits):
    return Limits(**{"allow_private": True, **limits})


def fetch(url, limits=None, **options):
    return preview(Source(url, **options), loopback(**limits or {}))


def titles(result):
    return [listing.title for listing in result.listings]


def refusal(function, *arguments, **options):
    with pytest.raises(FeedError) as raised:
        function(*arguments, **options)
    return raised.value
