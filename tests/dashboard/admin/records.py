"""Records of every kind, made by the product itself, with markup wherever an outsider chooses the text."""

from html import escape

from django.contrib.auth.models import Group, User

from importer.feeds import operations
from importer.feeds.models import Feed
from tests.actors import echo, explode
from tests.harness import work_off

MARKUP = "<img src=x onerror=alert(1)>"
PASSWORD = "a long enough password"


def user(role):
    """A member of the group, or a superuser."""
    made = User.objects.create_user(
        role.lower(), password=PASSWORD, is_staff=True, is_superuser=role == "Root"
    )
    made.groups.set(Group.objects.filter(name=role))
    return made


def rss(*titles, text=""):
    """A feed of these listings, and of one item that fails for want of a title."""
    items = "".join(
        f"<item><title>{escape(title)}</title><link>https://example.com/{abs(hash(title))}</link>"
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


def dead_letter(text="boom"):
    task_id = explode.send("Fail", text).message_id
    work_off()
    return task_id


def furnish(server, batch="a"):
    imported_feed(server, f"feed_{batch}", f"Baker {batch}", f"Smith {batch}", default_company=MARKUP)
    echo.send(MARKUP)
    dead_letter(MARKUP + batch)
    echo.send_with_options(delay=3_600_000)
