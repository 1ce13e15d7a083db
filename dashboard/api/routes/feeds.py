"""Feeds: list, add, change and remove them. No route shows a key, or takes or shows a file's path."""

from datetime import datetime
from math import ceil
from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from ninja import Query, Router
from ninja.errors import HttpError
from pydantic import Field, model_validator
from pydantic.alias_generators import to_camel

from dashboard.api import schemas
from dashboard.api.access import requires
from dashboard.api.answers import success
from dashboard.api.parameters import Paging
from importer.feeds import operations
from importer.feeds.adding import addresses, declared
from importer.feeds.models import Feed

# A feed with more copies than this is removed by a worker, so that the request does not time out.
MOST_COPIES_REMOVED_AT_ONCE = 2000

router = Router(tags=["Feeds"], by_alias=True, auth=requires("feeds.view_feed"))


class FeedState(schemas.Shape):
    """What Jobmill knows of a feed, and a caller cannot set."""

    is_file: bool
    format: str | None
    open_listings: int
    problem: str | None
    failures: int
    last_error: str | None
    listings_close_at: datetime | None
    last_import_at: datetime | None
    last_success_at: datetime | None
    next_import_at: datetime | None


class StoredFeed(FeedState):
    name: str
    url: str | None = Field(description="With its keys masked. Null for a feed that reads a file.")
    headers: list[str] = Field(description="Only their names.")
    mapping: dict[str, Any]
    rules: dict[str, Any]
    default_company: str | None
    default_country: str | None
    platform: str | None
    priority: int | None
    interval_seconds: int
    paused: bool


class FeedPage(schemas.Page):
    feeds: list[StoredFeed]


class Removal(schemas.Shape):
    name: str
    removed: bool = Field(description="False while a worker is still removing its listings.")


class FeedChanges(declared.FeedSettings):
    """Only the settings that are given change a feed. Null gives a setting its default."""

    @model_validator(mode="before")
    @classmethod
    def _without_state(cls, given: Any) -> Any:
        """A caller may send back a feed as it was given."""
        state = set(map(to_camel, FeedState.model_fields))
        return {key: given[key] for key in given if key not in state} if isinstance(given, dict) else given


@router.get("/feeds", response=schemas.answers(FeedPage))
def list_feeds(request: HttpRequest, paging: Query[Paging]) -> HttpResponse:
    """The feeds and their health, by name."""
    total = Feed.objects.count()
    feeds = Feed.objects.all()[min(paging.offset, total) :][: paging.limit]
    pages = {"total": total, "page": paging.page, "totalPages": ceil(total / paging.limit)}
    return success({"feeds": list(map(_shown, feeds)), **pages})


@router.post(
    "/feeds",
    response=schemas.answers(StoredFeed, 201) | {409: schemas.Failure},
    auth=requires("feeds.add_feed"),
)
def add_feed(request: HttpRequest, settings: FeedChanges) -> HttpResponse:
    """Add a feed and, unless it is paused, start its first import. Only `url` is required."""
    if settings.url and not settings.name and (same := addresses.names_reading(settings.url)):
        raise HttpError(409, f"The feed {same[0]} has this address. To add it a second time, give a name")
    feed = Feed()
    _save(feed, settings)
    return success(_shown(feed), 201, {"Location": reverse("rest:get_feed", args=[feed.name])})


@router.get("/feeds/{name}", response=schemas.answers(StoredFeed))
def get_feed(request: HttpRequest, name: str) -> HttpResponse:
    """One feed and its health."""
    return success(_shown(_named(name, Feed.objects.all())))


@router.patch("/feeds/{name}", response=schemas.answers(StoredFeed), auth=requires("feeds.change_feed"))
def change_feed(request: HttpRequest, name: str, settings: FeedChanges) -> HttpResponse:
    """Change the settings that are given. The feed's next import uses them."""
    with transaction.atomic():
        feed = _named(name, Feed.objects.select_for_update(no_key=True))
        _save(feed, settings)
    return success(_shown(feed))


@router.delete(
    "/feeds/{name}",
    response=schemas.answers(Removal) | schemas.answers(Removal, 202),
    auth=requires("feeds.delete_feed"),
)
def remove_feed(request: HttpRequest, name: str) -> HttpResponse:
    """Remove a feed, and the listings that only it supplied. A large one is paused, and left to a worker."""
    feed = _named(name, Feed.objects.all())
    is_large = feed.copies.all()[MOST_COPIES_REMOVED_AT_ONCE:].exists()
    operations.remove(feed, in_background=is_large)
    return success({"name": name, "removed": not is_large}, 202 if is_large else 200)


def _named(name: str, feeds: QuerySet[Feed]) -> Feed:
    if not (name.isprintable() and (feed := feeds.filter(name=name).first())):
        raise HttpError(404, "No feed has this name")
    return feed


def _save(feed: Feed, settings: FeedChanges) -> None:
    try:
        declared.save(feed, settings)
    except IntegrityError:  # Another request took the name after it was checked.
        raise HttpError(409, "Another feed has this name") from None
    except ValidationError as error:
        if any(each.code == "unique" for each in getattr(error, "error_dict", {}).get("name", ())):
            raise HttpError(409, "Another feed has this name") from None
        raise HttpError(400, " ".join(f"Invalid {each}" for each in declared.mistakes(error))) from None


def _shown(feed: Feed) -> dict[str, Any]:
    shown = feed.as_json() | {"isFile": feed.is_file}
    if feed.is_file:
        shown |= {"url": None, "lastError": feed.last_error.replace(f" {feed.url}", "") or None}
    return shown
