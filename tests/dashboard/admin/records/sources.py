"""Feeds and their imports."""

from html import escape
from urllib.parse import quote

from importer.feeds import operations
from importer.feeds.models import Feed
from tests.dashboard.admin.records.markup import MARKUP
from tests.harness import work_off


def furnish(server, batch):
    imported_feed(server, f"feed_{batch}", f"Baker {batch}", f"Smith {batch}")


def pages():
    return []


def forms():
    return [
        "/admin/feeds/feed/add/",
        "/admin/feeds/feed/paste/",
        *(f"/admin/feeds/feed/{feed.pk}/edit/" for feed in Feed.objects.all()[:1]),
    ]


def rss(*titles, text=""):
    """A feed of these listings, and of one item that fails for want of a title."""
    items = "".join(
        f"<item><title>{escape(title)}</title><link>https://example.com/{quote(title)}</link>"
        f"<description>{escape(f'<p>About <b>{title}</b></p>{text}')}</description></item>"
        for title in titles
    )
    untitled = f"<item><guid>{escape(text or 'untitled')}</guid><description>No title</description></item>"
    return f"<rss version='2.0'><channel>{items}{untitled}</channel></rss>"


def imported_feed(server, name, *titles, query="", **fields):
    url = server.serve(f"/{name}", rss(*titles, text=MARKUP)) + query
    feed = operations.add(Feed(name=name, url=url, **fields))
    work_off()
    feed.refresh_from_db()
    return feed
