"""A made-up publisher on a FeedServer, and the stored feed that reads it."""

from xml.sax.saxutils import escape

from importer.feeds import operations
from importer.feeds.actors import import_message
from importer.feeds.models import Feed, ImportLog
from importer.listings.models import Listing
from scheduler.worker.inline import run_here
from tests.feedserver import Reply

WINDOW_TAGS = {"id": "guid", "location": "job_listing:location", "expires": "job_listing:expires"}
SNAPSHOT_TAGS = {"id": "referencenumber", "link": "url", "location": "city", "expires": "expirationdate"}


def item(number, **fields):
    link = f"https://careers.example/{number}"
    return {"id": f"id-{number}", "title": f"Role {number}", "link": link, "location": "Oslo"} | fields


def items(*numbers):
    return [item(number) for number in numbers]


def rss(listed):
    """A window: it shows only the latest items."""
    body = "".join(f"<item>{_elements(one, WINDOW_TAGS)}</item>" for one in listed)
    return f'<rss version="2.0" xmlns:job_listing="https://careers.example"><channel>{body}</channel></rss>'


def indeed(listed):
    """A snapshot: it shows every open listing."""
    return f"<source>{''.join(f'<job>{_elements(one, SNAPSHOT_TAGS)}</job>' for one in listed)}</source>"


def _elements(fields, tags):
    return "".join(f"<{tags.get(n, n)}>{escape(value)}</{tags.get(n, n)}>" for n, value in fields.items())


def titles(**filters):
    return sorted(Listing.objects.filter(**filters).values_list("title", flat=True))


def counts(log):
    """The log's counts that are not zero."""
    names = ("new", "updated", "unchanged", "duplicate", "filtered", "closed", "failed")
    return {name: getattr(log, name) for name in names if getattr(log, name)}


class Publisher:
    def __init__(self, server, name="board", render=rss, **settings):
        self.server, self.name, self.render = server, name, render
        operations.add(Feed(name=name, url=server.url(f"/{name}"), paused=True, **settings))

    @property
    def feed(self):
        return Feed.objects.get(name=self.name)

    def publish(self, listed, **headers):
        self.answer(Reply(self.render(listed), headers=headers))

    def answer(self, *replies):
        self.server.serve(f"/{self.name}", *replies)

    def run(self, listed=None, **headers):
        """Publish the items if any are given, import the feed once in this thread, and return the log."""
        if listed is not None:
            self.publish(listed, **headers)
        task = run_here(import_message(self.feed))
        return ImportLog.objects.filter(task_id=task.pk).latest("timestamp", "pk")

    def change(self, **settings):
        feed = self.feed
        for name, value in settings.items():
            setattr(feed, name, value)
        operations.save_changes(feed)
