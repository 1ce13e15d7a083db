"""Records of every kind, with markup wherever an outsider chooses the text."""

from html import escape
from urllib.parse import quote

from django.contrib.auth.models import Group, User
from django.urls import reverse
from django.utils import timezone

from dashboard.admin.site import site
from dashboard.api import tokens
from importer.delivery import uploads
from importer.delivery.models import Delivery
from importer.delivery.targets import operations as targets
from importer.feeds import operations
from importer.feeds.models import Feed
from importer.listings.models import Listing
from scheduler.models import Limit, Schedule, Worker
from tests.actors import echo, explode
from tests.harness import work_off

MARKUP = "<img src=x onerror=alert(1)>"
PASSWORD = "a long enough password"


def lists():
    names = (f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist" for model in site._registry)
    return ["/admin/", "/admin/scheduler/task/dead-letters/", *map(reverse, names)]


def details():
    pages = {model: page for model, page in site._registry.items() if page.detail_template}
    return [page.url("change", record.pk) for model, page in pages.items() for record in model.objects.all()]


def forms():
    return [
        *(
            f"/admin/{kind}/add/"
            for kind in ("feeds/feed", "scheduler/schedule", "api/token", "auth/user", "delivery/target")
        ),
        *(f"/admin/feeds/feed/{feed.pk}/edit/" for feed in Feed.objects.all()[:1]),
        *(f"/admin/feeds/listing/{listing.pk}/correct/" for listing in Listing.objects.all()[:1]),
        *(f"/admin/scheduler/limit/{limit.pk}/edit/" for limit in Limit.objects.all()[:1]),
        *(f"/admin/scheduler/schedule/{schedule.pk}/edit/" for schedule in Schedule.objects.all()[:1]),
        "/admin/delivery/delivery/upload/",
        "/admin/scheduler/task/run/",
    ]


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


def dead_letter(text="boom"):
    task_id = explode.send("Fail", text).message_id
    work_off()
    return task_id


def failed_delivery(name, text):
    return Delivery.objects.create(
        filename=name,
        stored_as=name,
        status="failed",
        started_at=timezone.now(),
        payload=f'"{text}"',
        response_status=400,
        response_body=text,
        error_message=text,
    )


def furnish(server, batch="a"):
    imported_feed(server, f"feed_{batch}", f"Baker {batch}", f"Smith {batch}")
    Listing.objects.update(company=MARKUP, location=MARKUP)  # As a feed that escapes its markup twice gives.
    failed_delivery(f"{batch}{MARKUP}.json", MARKUP)
    if batch == "a":  # Each target has a status of its own to read, so more of them cost more queries.
        targets.add("partner", url=server.url("/partner"), headers={"X-Key": "s3cret"})
    uploads.receive(f"waiting {batch}{MARKUP}.json", b"{}")
    Worker.objects.create(
        name=f"worker-{batch}", host=MARKUP, pid=1, threads=8, queues=["default", "imports"]
    )
    Limit.objects.create(scope="actor", name=f"{MARKUP} {batch}", concurrency=2)
    Schedule.objects.create(name=f"{MARKUP} {batch}", actor="echo", args=[MARKUP], cron="0 9 1 1 *")
    tokens.create(f"{MARKUP} {batch}")
    echo.send(MARKUP)
    dead_letter(MARKUP + batch)
    echo.send_with_options(delay=3_600_000)
