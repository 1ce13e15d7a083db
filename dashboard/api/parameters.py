"""What the routes accept in the query string."""

from datetime import UTC, datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from importer.feeds.models import ImportStatus
from importer.fields import JOB_TYPES, SALARY_PERIODS
from importer.reading.text.plain import SHORT_TEXT_LENGTH
from importer.search.syntax import LONGEST_TEXT


def _one_of(choices: Any) -> Any:
    """A choice among texts, in any case."""
    spellings = {choice.lower(): choice for choice in choices}
    return Annotated[Literal[tuple(choices)], BeforeValidator(lambda text: spellings.get(text.lower(), text))]


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("it holds a NUL character")
    return text


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise ValueError("it is out of range") from None


if TYPE_CHECKING:
    JobType = str
    SalaryPeriod = str
    ImportState = str
else:
    JobType, SalaryPeriod, ImportState = map(_one_of, (JOB_TYPES, SALARY_PERIODS, ImportStatus.values))
Name = Annotated[str, Field(max_length=SHORT_TEXT_LENGTH), AfterValidator(_storable)]
Words = Annotated[str, Field(max_length=LONGEST_TEXT)]


class Parameters(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: dict[str, str]) -> dict[str, str]:
        """Clients send `category=` for no category."""
        return {name: value.strip() for name, value in given.items() if value.strip()}


class Paging(Parameters):
    page: int = Field(1, ge=1)
    limit: int = Field(20, ge=1, le=100)

    @property
    def offset(self) -> int:
        return (self.page - 1) * self.limit


class ListingFilters(Paging):
    search: Words = Field("", description='Words, "phrases", -exclusions and OR.')
    company: Words = Field("", description="Words of the company's name.")
    location: Words = Field("", description="Words of the location.")
    category: Name = Field("", description="The whole category, in any case.")
    source: Name = Field("", description="Any feed that carries the listing.")
    job_type: JobType | None = None
    remote: bool | None = Field(None, description="A listing that does not say counts as not remote.")
    min_salary: Decimal | None = Field(
        None, ge=0, max_digits=17, description="The top of the range reaches this. Amounts are not converted."
    )
    salary_currency: Name = Field("", description="A code such as EUR.")
    salary_period: SalaryPeriod | None = None
    posted_since: Annotated[datetime, AfterValidator(_in_utc)] | None = Field(
        None, description="A date or a time. A listing with no date counts from its first import."
    )
    status: Literal["active", "closed", "all"] = "active"


class ImportFilters(Paging):
    source: Name = ""
    status: ImportState | None = None


class ChangesWanted(Parameters):
    cursor: int = Field(0, ge=0, lt=2**63, description="From the last answer. Leave it out to start.")
    limit: int = Field(100, ge=1, le=100)
