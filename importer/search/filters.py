"""The filters of a selection, under the API's names. A filter with several values means any of them."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_origin

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from importer.fields import JOB_TYPES, SALARY_PERIODS, SENIORITIES, WORKPLACES
from importer.reading.text.plain import SHORT_TEXT_LENGTH
from importer.search.errors import quoted, suggestion
from importer.search.syntax import LONGEST_TEXT, UNSTORABLE

MOST_VALUES = 50
MOST_WARNINGS = 20
AMOUNT_DIGITS = 17
DEFAULT_RADIUS_KM = 50
LARGEST_RADIUS_KM = 20_100  # Half of the way round the Earth.
PUBLIC_STATUSES = ("active", "closed", "all")


def one_of(choices: Iterable[str]) -> Any:
    """The type of a choice among texts, in any case."""
    spellings = {choice.lower(): choice for choice in choices}
    return Annotated[
        Literal[tuple(spellings.values())],
        BeforeValidator(lambda text: spellings.get(str(text).lower(), text)),
    ]


def any_of(description: str | None = None, default: Iterable[str] = ()) -> Any:
    """The declaration of a filter that can be repeated."""
    return Field(list(default), max_length=MOST_VALUES, description=description)


def _storable(text: str) -> str:
    if UNSTORABLE.search(text):
        raise ValueError("it holds a NUL character, or bytes that are not text")
    return text


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise ValueError("it is out of range") from None


def _plain_amount(amount: Decimal) -> Decimal:
    """PostgreSQL refuses a huge exponent or thousands of digits, even where the number is zero."""
    if not amount:
        return Decimal(0)
    if not -AMOUNT_DIGITS <= amount.adjusted() < AMOUNT_DIGITS:
        raise ValueError("it is out of range")
    return amount.normalize()


if TYPE_CHECKING:
    JobType = str
    SalaryPeriod = str
    Workplace = str
    Seniority = str
    Status = str
    Sort = str
else:
    JobType, SalaryPeriod, Workplace, Seniority = map(
        one_of, (JOB_TYPES, SALARY_PERIODS, WORKPLACES, SENIORITIES)
    )
    Status = one_of((*PUBLIC_STATUSES, "hidden", "withheld", "any"))
    Sort = one_of(("newest", "salary", "distance", "relevance"))
Name = Annotated[str, Field(max_length=SHORT_TEXT_LENGTH), AfterValidator(_storable)]
Words = Annotated[str, Field(max_length=LONGEST_TEXT)]
Amount = Annotated[Decimal, Field(ge=0), AfterValidator(_plain_amount)]
Moment = Annotated[datetime, AfterValidator(_in_utc)]


class Parameters(BaseModel):
    """Reads a query string's values. Each may be one value or a list of them."""

    model_config = ConfigDict(alias_generator=to_camel)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        """Clients send `category=` for no category."""
        repeatable = {f.alias for f in cls.model_fields.values() if get_origin(f.annotation) is list}
        cleaned = {}
        for name, value in given.items():
            values = value if isinstance(value, list | tuple | set) else [value]
            values = [each.strip() if isinstance(each, str) else each for each in values]
            if values := [each for each in values if each not in ("", None)]:
                cleaned[name] = values if name in repeatable else values[-1]
        return cleaned

    @classmethod
    def warnings_about(cls, names: Iterable[str]) -> list[str]:
        """A sentence for each name that is not one of these parameters."""
        known = [str(field.alias) for field in cls.model_fields.values()]
        unknown = [name for name in names if name not in known][:MOST_WARNINGS]
        return [f"The unknown parameter {quoted(n)} was ignored.{suggestion(n, known)}" for n in unknown]


class Filters(Parameters):
    search: list[Words] = any_of('Words, "phrases", -exclusions and OR.')
    company: list[Words] = any_of("Words of the company's name.")
    location: list[Words] = any_of("Words of the location.")
    category: list[Name] = any_of("The whole category, in any case.")
    source: list[Name] = any_of("Any feed that carries the listing.")
    job_type: list[JobType] = any_of()
    remote: list[bool] = any_of("A listing that does not say counts as not remote.")
    min_salary: list[Amount] = any_of("The top of the range reaches this. Amounts are not converted.")
    salary_currency: list[Name] = any_of("A code such as EUR.")
    salary_period: list[SalaryPeriod] = any_of()
    posted_since: list[Moment] = any_of(
        "A date or a time. A listing with no date counts from its first import."
    )
    status: list[Status] = any_of(default=["active"])
    country: list[Name] = any_of("A code or a name. It also finds listings open to an area that holds it.")
    region: list[Name] = any_of("A code such as US-CA, or a name.")
    near: list[Name] = any_of("LAT,LON or a city.")
    radius_km: float | None = Field(
        None, gt=0, le=LARGEST_RADIUS_KM, description=f"Around `near`. It is {DEFAULT_RADIUS_KM} by default."
    )
    workplace: list[Workplace] = any_of()
    seniority: list[Seniority] = any_of()
    min_yearly_salary: list[Amount] = any_of("The top of the yearly range reaches this.")
    currency: Name = Field(
        "", description="Of yearly salaries. Without it, each listing's own currency counts."
    )
    where: list[str] = any_of("Such as `title:python AND country:CA AND age:<30d`.")
    distinct: bool = Field(False, description="Leave out the listings that are duplicates of another.")
    sort: Sort = "newest"
