"""A listing's fields, each declared once.

The table, the mappings, the API, the export, the mirror, `where` and the Correct form are all made from
`FIELDS`. So a new field takes one line in `ListingFields`, and a migration.
"""

import dataclasses
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from enum import Enum, auto
from typing import Any

from typing_extensions import TypedDict  # Before Python 3.12, pydantic takes no other.

JOB_TYPES = ("Full-time", "Part-time", "Contract", "Temporary", "Internship", "Volunteer", "Other")
SALARY_PERIODS = ("hour", "day", "week", "month", "year")
SALARY_ORIGINS = ("feed", "text", "correction")
WORKPLACES = ("remote", "hybrid", "onsite")
SENIORITIES = ("intern", "entry", "mid", "senior", "lead", "executive")


class Kind(Enum):
    """What a field holds. It decides the column's type, and how a feed's text is read."""

    TEXT = auto()
    HTML = auto()
    LINK = auto()
    AMOUNT = auto()
    FLAG = auto()
    TIME = auto()
    NAMES = auto()  # A list of short texts.
    PLACES = auto()
    OBJECT = auto()


class Filter(Enum):
    """How a selection compares the field."""

    WORDS = auto()
    EXACT = auto()
    RANGE = auto()


class Place(TypedDict):
    """The codes are those of ISO 3166. A part that is not stated is None."""

    country: str | None
    region: str | None
    city: str | None
    latitude: float | None
    longitude: float | None


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    public_name: str
    kind: Kind
    filtered: Filter
    # The names under which a format or a mapping gives it. There are none if Jobmill works it out.
    stated_as: tuple[str, ...]
    choices: tuple[str, ...] = ()
    required: bool = False
    correctable: bool = True
    private: bool = False  # It is never shown without a token.
    help: str = ""

    def to_json(self, value: Any) -> Any:
        """The value in a form that a JSON column keeps exactly."""
        return str(value) if isinstance(value, Decimal | datetime) else value

    def from_json(self, value: Any) -> Any:
        if value is not None and self.kind is Kind.AMOUNT:
            return Decimal(str(value))
        if value is not None and self.kind is Kind.TIME:
            return datetime.fromisoformat(value)
        return value


def _field(kind: Kind = Kind.TEXT, **options: Any) -> Any:
    default: dict[str, Any] = {"default": None}
    if options.get("required"):
        default = {}
    elif kind in (Kind.NAMES, Kind.PLACES):
        default = {"default_factory": list}
    return dataclasses.field(**default, metadata={"kind": kind, **options})


def _worked_out(kind: Kind = Kind.TEXT, **options: Any) -> Any:
    return _field(kind, **{"stated_as": (), "correctable": False, **options})


@dataclass
class ListingFields:
    """What is known of one listing, clean and safe to store. What is not known is None, or an empty list."""

    source_id: str = _worked_out(
        required=True, filtered=Filter.EXACT, help="The publisher's id, else the link, else a hash."
    )
    title: str = _field(required=True)
    external_id: str | None = _worked_out(filtered=Filter.EXACT, help="The publisher's id.")
    description: str | None = _field(Kind.HTML, help="Sanitised HTML.")
    company: str | None = _field()
    location: str | None = _field(help="As the feed writes it.")
    job_type: str | None = _field(choices=JOB_TYPES)
    category: str | None = _field()
    salary: str | None = _field(help="As the feed writes it.")
    salary_min: Decimal | None = _field(Kind.AMOUNT)
    salary_max: Decimal | None = _field(Kind.AMOUNT)
    salary_currency: str | None = _field(filtered=Filter.EXACT, help="An ISO 4217 code.")
    salary_period: str | None = _field(choices=SALARY_PERIODS)
    remote: bool | None = _field(Kind.FLAG)
    link: str | None = _field(Kind.LINK)
    posted_date: datetime | None = _field(Kind.TIME)
    # Each feed's own date decides when its copy closes, so a correction would have no effect.
    expires_at: datetime | None = _field(Kind.TIME, correctable=False)
    places: list[Place] = _field(Kind.PLACES, stated_as=("country",), help="Where the work is.")
    areas: list[str] = _worked_out(Kind.NAMES, help="Areas that it is open to, such as Europe.")
    workplace: str | None = _field(choices=WORKPLACES)
    seniority: str | None = _field(choices=SENIORITIES)
    salary_origin: str | None = _worked_out(choices=SALARY_ORIGINS, help="Where the amounts came from.")
    salary_yearly_min: Decimal | None = _worked_out(Kind.AMOUNT, help="In the listing's currency.")
    salary_yearly_max: Decimal | None = _worked_out(Kind.AMOUNT, help="In the listing's currency.")
    company_logo: str | None = _field(Kind.LINK)
    apply_link: str | None = _field(Kind.LINK)
    postal_code: str | None = _field(filtered=Filter.EXACT)
    tags: list[str] = _field(Kind.NAMES)
    bid: dict[str, float] | None = _field(
        Kind.OBJECT,
        stated_as=("cpc", "cpa"),
        correctable=False,
        private=True,
        help="What a paid feed offers for a click (cpc) or an application (cpa).",
    )
    extra: dict[str, str] | None = _field(
        Kind.OBJECT, correctable=False, help="The fields that a mapping names itself."
    )


def camel_case(name: str) -> str:
    first, *others = name.split("_")
    return first + "".join(map(str.title, others))


def _declaration(attribute: "dataclasses.Field[Any]") -> Field:
    name, options = attribute.name, attribute.metadata
    if options["kind"] in (Kind.AMOUNT, Kind.TIME):
        filtered = Filter.RANGE
    elif options["kind"] in (Kind.TEXT, Kind.HTML) and "choices" not in options:
        filtered = Filter.WORDS
    else:
        filtered = Filter.EXACT
    return Field(name, camel_case(name), **{"filtered": filtered, "stated_as": (name,), **options})


def _in_column_order() -> tuple[Field, ...]:
    """As declared, but with the two ids after the link, where readers of the CSV export expect them."""
    source_id, title, external_id, *others = map(_declaration, dataclasses.fields(ListingFields))
    after_link = [field.name for field in others].index("link") + 1
    return (title, *others[:after_link], source_id, external_id, *others[after_link:])


FIELDS = _in_column_order()
FIELDS_BY_NAME = {field.name: field for field in FIELDS}
WIRE_NAMES = {field.name: field.public_name for field in FIELDS}


def wire_fields(listing: object) -> dict[str, object]:
    """The JSON-ready form of any object that has the attributes of ListingFields, private fields included."""
    # Imported here, since it loads Django, which an import's helper process does without.
    from scheduler.process.console import json_value

    return {wire: json_value(getattr(listing, name)) for name, wire in WIRE_NAMES.items()}
