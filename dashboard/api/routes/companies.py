"""Companies: list, block and merge them. Any spelling names its company."""

from datetime import datetime

from django.http import HttpRequest, HttpResponse
from ninja import Query, Router
from pydantic import Field

from dashboard.api import schemas
from dashboard.api.access import requires
from dashboard.api.answers import success
from dashboard.api.parameters import Paging
from dashboard.api.routes.groups import operator
from importer.enrich.companies import directory, operations
from importer.enrich.followers import catch_up_for_request

router = Router(tags=["Companies"], by_alias=True, auth=requires("enrich.change_company"))


class CompanyFilters(Paging):
    page: int = Field(1, ge=1, le=1_000_000)
    search: str = Field("", max_length=500, description="A part of a name.")
    blocked: bool = Field(False, description="Only the blocked ones.")


class Company(schemas.Shape):
    name: str
    spellings: list[str]
    open_listings: int
    feeds: list[str]
    blocked: bool
    blocked_at: datetime | None


class CompanyPage(schemas.Shape):
    companies: list[Company]
    page: int
    has_more: bool


class CompanyName(schemas.Shape):
    """It is in the body, since a name may hold a slash."""

    name: str = Field(max_length=500)


class Merger(CompanyName):
    others: list[str] = Field(min_length=1, max_length=100, description="They become a part of `name`.")


@router.get("/companies", response=schemas.answers(CompanyPage), auth=requires("enrich.view_company"))
def list_companies(request: HttpRequest, filters: Query[CompanyFilters]) -> HttpResponse:
    """Companies, those with the most open listings first."""
    limit = filters.limit
    keys = directory.largest(filters.search, blocked=filters.blocked, offset=filters.offset, limit=limit + 1)
    companies = [company.as_json() for company in directory.profiles(keys[:limit])]
    return success({"companies": companies, "page": filters.page, "hasMore": len(keys) > limit})


@router.post("/companies/block", response=schemas.answers(Company))
def block_company(request: HttpRequest, company: CompanyName) -> HttpResponse:
    """Withdraw a company's listings from every reader, future ones too."""
    operations.set_blocked(company.name, True, by=operator(request))
    return _once_applied(company)


@router.post("/companies/unblock", response=schemas.answers(Company))
def unblock_company(request: HttpRequest, company: CompanyName) -> HttpResponse:
    """Bring a company's listings back."""
    operations.set_blocked(company.name, False)
    return _once_applied(company)


@router.post("/companies/merge", response=schemas.answers(Company))
def merge_companies(request: HttpRequest, merger: Merger) -> HttpResponse:
    """Make other companies a part of this one. It is blocked if any of them was."""
    operations.merge(merger.name, merger.others)
    return _once_applied(merger)


@router.post("/companies/unmerge", response=schemas.answers(Company))
def unmerge_company(request: HttpRequest, company: CompanyName) -> HttpResponse:
    """Make a merged company its own again."""
    operations.separate(company.name)
    return _once_applied(company)


def _once_applied(company: CompanyName) -> HttpResponse:
    catch_up_for_request()
    return success(directory.named(company.name, may_be_new=True).as_json())
