"""The shapes of the answers, for the OpenAPI document. The tests hold the answers to them."""

from datetime import date, datetime
from typing import TYPE_CHECKING, Annotated, Any, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, create_model
from pydantic.alias_generators import to_camel

from dashboard.api.listing_schema import declared_fields
from dashboard.api.parameters import ImportState
from scheduler.store.states import State

T = TypeVar("T")
Id = Annotated[str, Field(alias="_id", pattern="^[0-9a-f]{24}$")]
Milliseconds = Annotated[int, Field(description="In milliseconds.")]
Warnings = Annotated[list[str], Field(description="Present when a parameter was ignored or fell short.")]


class Shape(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, extra="forbid")


class Success(Shape, Generic[T]):
    success: Literal[True]
    data: T


class Failure(Shape):
    success: Literal[False]
    error: str


def answers(data: Any, status: int = 200) -> dict[Any, Any]:
    """A route's `response`."""
    return {status: Success[data], frozenset({400, 401, 403, 404, 429, 503}): Failure}


if TYPE_CHECKING:
    _DeclaredFields = Shape
else:
    _DeclaredFields = create_model("DeclaredFields", __base__=Shape, **declared_fields())


class OtherListing(Shape):
    model_config = ConfigDict(extra="allow")

    source: str
    link: str | None


class Attribution(Shape):
    name: str = Field(description="The feed that supplies the listing.")
    url: str | None = Field(description="The site that its link leads to.")


class Listing(_DeclaredFields):
    id: Id
    source: str = Field(description="The feed that supplies the fields.")
    sources: list[str] = Field(description="The feeds that carry it.")
    duplicate_of: str | None = Field(description="The `_id` of the listing that leads its group.")
    also_at: list[OtherListing] = Field(description="The other listings of the group that it leads.")
    attribution: Attribution | None = Field(None, description="Present when a channel was asked for.")
    page_url: str | None = Field(None, description="Present with a channel: from its page template.")
    is_active: bool
    created_at: datetime
    updated_at: datetime


class JobPosting(BaseModel):
    """Its other properties are those of https://schema.org/JobPosting."""

    model_config = ConfigDict(extra="allow")

    context: Literal["https://schema.org/"] = Field(alias="@context")
    type: Literal["JobPosting"] = Field(alias="@type")
    title: str


class Page(Shape):
    total: int
    page: int
    total_pages: int


class ListingPage(Page):
    jobs: list[Listing]
    total_capped: bool = Field(False, description="Present when a broad search may match more than `total`.")
    total_approximate: bool = Field(False, description="Present when `total` is an estimate from a sample.")
    warnings: Warnings = []


class FacetValue(Shape):
    value: str
    count: int


class Facets(Shape):
    country: list[FacetValue]
    workplace: list[FacetValue]
    seniority: list[FacetValue]
    job_type: list[FacetValue]
    company: list[FacetValue]
    source: list[FacetValue]
    approximate: bool = Field(False, description="Present when the counts are estimates from a sample.")
    warnings: Warnings = []


class Change(Shape):
    id: Id
    removed: bool
    job: Listing | None = Field(description="The listing as it is now, or null if it is removed.")


class Changes(Shape):
    changes: list[Change]
    cursor: str
    has_more: bool


class FailedItem(Shape):
    source_id: str | None
    reason: str
    job_data: dict[str, Any]


class ImportLog(Shape):
    id: Id
    url: str
    source: str
    timestamp: datetime
    total_fetched: int
    total_imported: int
    new_jobs: int
    updated_jobs: int
    unchanged_jobs: int
    duplicate_jobs: int
    filtered_jobs: int
    closed_jobs: int
    failed_jobs: int
    expired_jobs: int = Field(0, description="Present when some of the new listings had expired already.")
    warning: str = Field("", description="Present when the feed was not read whole, and says why.")
    failed_jobs_details: list[FailedItem]
    duration: Milliseconds
    status: ImportState
    error_message: str | None
    created_at: datetime
    updated_at: datetime


class ImportLogPage(Page):
    logs: list[ImportLog]


class SourceStats(Shape):
    source: str = Field(alias="_id")
    total_imports: int
    total_jobs: int
    new_jobs: int
    updated_jobs: int
    failed_jobs: int
    avg_duration: float = Field(description="In milliseconds.")


class Progress(Shape):
    done: int | None
    total: int | None
    text: str


class Task(Shape):
    id: str
    actor: str
    queue: str
    state: str = Field(json_schema_extra={"enum": [state.lower() for state in State.values]})
    args: list[Any]
    kwargs: dict[str, Any]
    priority: int
    workflow: str | None
    attempts: int
    crashes: int
    progress: Progress
    result: Any
    error: str | None
    created_at: datetime
    run_at: datetime
    started_at: datetime | None
    finished_at: datetime | None


class DeliveryStatus(Shape):
    day: int
    quota: int | None
    sent: int
    remaining: int | None
    window: str
    in_window: bool
    next_send: datetime | None
    waiting: str | None
    blocked: bool
    needs_person: bool
    paused: bool
    pending: int
    finishes_on: date | None
    folders: dict[str, str]
