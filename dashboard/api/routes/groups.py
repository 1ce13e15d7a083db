"""A listing's group with its evidence, splitting and joining, and what a feed adds to the others."""

from django.http import HttpRequest, HttpResponse
from ninja import Router
from ninja.errors import HttpError
from pydantic import Field

from dashboard.api import schemas
from dashboard.api.access import caller, requires
from dashboard.api.answers import success
from importer.enrich.groups import decisions
from importer.enrich.worth import worth_of
from importer.feeds.models import Feed
from importer.listings.models import Listing

router = Router(tags=["Groups"], by_alias=True, auth=requires("feeds.change_listing"))


class Member(schemas.Shape):
    id: schemas.Id
    title: str
    source: str
    link: str | None
    duplicate_of: str | None
    reason: str | None = Field(description="Why it is in the group. The leader has none.")


class Joining(schemas.Shape):
    others: list[str] = Field(min_length=1, max_length=decisions.MOST_JOINED - 1, description="Their `_id`.")


class Worth(schemas.Shape):
    listings: int
    only_here: int
    shared: int = Field(description="The active listings that another feed has too.")
    first: int = Field(description="Those of the shared ones that this feed brought before any other.")
    overlaps: dict[str, int]


GROUP = schemas.answers(list[Member])


@router.get("/jobs/{id}/group", response=GROUP, auth=requires("feeds.view_listing"))
def get_group(request: HttpRequest, id: str) -> HttpResponse:
    """The listing's group, the leader first. It is empty for a listing that is in none."""
    return _group(id)


@router.post("/jobs/{id}/split", response=GROUP)
def split_listing(request: HttpRequest, id: str) -> HttpResponse:
    """Take a listing out of its group, whatever later imports say."""
    decisions.split(_visible(id).pk, by=operator(request))
    return _group(id)


@router.post("/jobs/{id}/join", response=GROUP)
def join_listings(request: HttpRequest, id: str, joining: Joining) -> HttpResponse:
    """Put listings of different feeds in one group, whatever later imports say."""
    decisions.join({_visible(each).pk for each in (id, *joining.others)}, by=operator(request))
    return _group(id)


@router.post("/jobs/{id}/reset", response=GROUP)
def reset_listing(request: HttpRequest, id: str) -> HttpResponse:
    """Forget a listing's splits and joins, so that the evidence decides again."""
    decisions.reset(_visible(id).pk)
    return _group(id)


@router.get("/feeds/{name}/worth", response=schemas.answers(Worth), auth=requires("feeds.view_feed"))
def get_worth(request: HttpRequest, name: str) -> HttpResponse:
    """How many listings only this feed supplies, how often it had a job first, and which feeds it overlaps."""
    if not (name.isprintable() and (feed := Feed.objects.filter(name=name).first())):
        raise HttpError(404, "No feed has this name")
    return success(worth_of(feed).as_json())


def operator(request: HttpRequest) -> str:
    """The name under which a decision is kept."""
    return request.user.get_username() if caller(request).startswith("user:") else "an API token"


def _visible(id: str) -> Listing:
    found = id.isprintable() and Listing.objects.visible().defer("description").filter(pk=id.lower()).first()
    if not found:
        raise HttpError(404, "No listing has this id")
    return found


def _group(id: str) -> HttpResponse:
    return success([each.as_json() for each in decisions.group_of(_visible(id)) if each.listing.is_visible])
