"""What operators do to feeds, from the admin, the API or the command line."""

import re
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.text import slugify

from importer.errors import FeedError
from importer.feeds import actors, history
from importer.feeds.models import Feed
from importer.feeds.removal import remove_with_listings
from importer.http.secrets import MASK, redact_url, split_url
from importer.listings.models import Listing
from importer.reading.platforms import registry
from importer.reading.platforms.boards import resolve_board
from scheduler import control
from scheduler.models import Task
from scheduler.store.states import UNFINISHED, WAITING

SAMPLE_FILE = Path(__file__).with_name("sample.xml")
SETTINGS = (
    *("url", "is_file", "headers", "mapping", "rules", "default_company", "interval"),
    *("default_country", "priority", "platform"),
)
# Words of an address that say nothing about whose feed it is.
_FILLER = re.compile(
    r"www|api|apply|boards?|feeds?|jobs?|job_feed|offers|postings?|posting-api|job-board|boards-api"
    r"|companies|accounts|widget|rss|xml|json|true|com|org|net|io|co|v\d+|wd\d+|wday|cxs|[a-z]{2}-[a-z]{2}"
)


def add(feed: Feed) -> Feed:
    """Store a new feed and, unless it is paused, start its first import. Raises ValidationError."""
    feed.name = feed.name or suggest_name(feed.url, is_file=feed.is_file)
    _check(feed)
    feed.paused_at = timezone.now() if feed.paused else None
    with transaction.atomic():
        history.set_aside(feed.name)
        feed.save(force_insert=True)
        feed.refresh_from_db()
        if not feed.paused:
            import_now(feed)
    return feed


def save_changes(feed: Feed) -> None:
    """Store a feed's SETTINGS, which its next import will use. Raises ValidationError."""
    _check(feed)
    feed.save(update_fields=SETTINGS)
    if feed.last_import_at:
        due = feed.last_import_at + feed.interval
        Feed.objects.filter(pk=feed.pk, next_import_at__gt=due).update(next_import_at=due)


def import_now(feed: Feed, *, idempotency_key: str | None = None) -> str:
    """Start an import, or bring forward the one that waits. Returns the id of its task."""
    task_id = control.send_many([actors.import_message(feed, idempotency_key=idempotency_key)])[0].message_id
    control.expedite(task_id)
    return task_id


def pause(feeds: Iterable[Feed]) -> int:
    """An import that has started runs to its end."""
    active = [feed for feed in feeds if not feed.paused]
    Feed.objects.filter(pk__in=[feed.pk for feed in active]).update(paused=True, paused_at=Now())
    control.cancel(_imports(active).filter(state__in=WAITING))
    return len(active)


def resume(feeds: Iterable[Feed]) -> int:
    """Those that are due are imported at once."""
    paused = Feed.objects.filter(pk__in=[feed.pk for feed in feeds if feed.paused])
    with transaction.atomic():
        control.send_many(map(actors.import_message, paused.filter(next_import_at__lte=Now())))
        return paused.update(paused=False, paused_at=None)


def remove(feed: Feed, *, in_background: bool = False) -> None:
    """Remove the feed and the listings that only it supplied. Its import logs stay."""
    pause([feed])
    control.cancel(_imports([feed]))
    control.dismiss(Task.objects.filter(no_overlap_key=feed.task_key))
    if in_background:
        actors.remove_feed.send_with_options(args=(feed.pk,), no_overlap_key=f"remove-{feed.task_key}")
    else:
        remove_with_listings(feed)


def not_started() -> QuerySet[Feed]:
    """The paused feeds that nobody paused on purpose, such as those that a new installation comes with."""
    return Feed.objects.filter(paused=True, paused_at=None, is_sample=False, last_import_at=None)


def same_address(feed: Feed) -> list[str]:
    """The names of the other feeds that read this feed's address. That is allowed, since rules may differ."""
    address = _comparable(feed.url)
    others = Feed.objects.exclude(pk=feed.pk).values_list("name", "url")
    return [name for name, url in others if _comparable(url) == address]


def add_sample() -> Feed | None:
    """Have a worker import the bundled feed of made-up listings, unless there are listings already."""
    if Listing.objects.exists() or Feed.objects.filter(name="sample").exists():
        return None
    with transaction.atomic():
        feed = add(Feed(name="sample", url=str(SAMPLE_FILE), is_file=True, is_sample=True, paused=True))
        import_now(feed)
    return feed


def suggest_name(location: str, *, is_file: bool = False) -> str:
    """A free name made from a file's name, or from the telling words of an address."""
    words = [Path(location).name.partition(".")[0]] if is_file else _telling_words(location)
    name = slugify("_".join(words))[:60].strip("_-") or "feed"
    taken = set(Feed.objects.filter(name__startswith=name).values_list("name", flat=True))
    return next(free for n in count(1) if (free := name if n == 1 else f"{name}_{n}") not in taken)


def _check(feed: Feed) -> None:
    if feed.platform:
        try:
            platform = registry.named(feed.platform)
        except FeedError as error:
            raise ValidationError({"platform": str(error)}) from None
        if feed.mapping:
            raise ValidationError({"platform": "A feed is read by a platform or by a mapping, not by both."})
        feed.platform = platform.name
        feed.interval = platform.interval if feed.interval is None else feed.interval
    feed.full_clean()


def _comparable(url: str) -> tuple[str, ...]:
    parts = split_url(resolve_board(url.strip()))
    return parts["scheme"].lower(), parts["host"].lower(), parts["path"].rstrip("/"), parts["query"]


def _telling_words(url: str) -> list[str]:
    try:
        parts = urlsplit(redact_url(resolve_board(url.strip())).lower())
    except ValueError:
        return []
    words = [
        *re.split(r"[./]", f"{parts.hostname or ''}{parts.path}"),
        *(v for _, v in parse_qsl(parts.query)),
    ]
    return list(
        dict.fromkeys(word for word in words if word and MASK not in word and not _FILLER.fullmatch(word))
    )[:4]


def _imports(feeds: Iterable[Feed]) -> QuerySet[Task]:
    return Task.objects.filter(no_overlap_key__in=[feed.task_key for feed in feeds], state__in=UNFINISHED)
