"""Greenhouse's Job Board API."""

from importer.reading.formats.jsonlist import JsonFormat
from importer.reading.item import RawListing
from importer.reading.page import Evidence
from importer.reading.platforms.addresses import NAME, with_defaults
from importer.reading.platforms.declaration import Checked, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import number, rows_of
from importer.reading.platforms.values import PayRange, spanned
from importer.reading.syntax.jsontree import Node

_FEED = "https://boards-api.greenhouse.io/v1/boards/{name}/jobs?content=true&pay_transparency=true"
_BOARDS = r"(?:job-)?boards(?:\.eu)?\.greenhouse\.io"
_API = rf"(?:boards-)?api\.greenhouse\.io/v1/boards/{NAME}/jobs"
_PERIODS = {"hour": "hour", "month": "month", "annual": "year", "year": "year"}


def _adapt(item: Node) -> RawListing:
    return RawListing(
        id=item.text("id"),
        link=item.text("absolute_url"),
        title=item.text("title"),
        description=item.text("content"),
        company=item.text("company_name"),
        location=item.text("location", "offices"),
        job_type=_custom_field(item, "employment type", "job type", "time type"),
        category=item.text("departments"),
        seniority=_custom_field(item, "seniority", "seniority level", "experience level"),
        remote=_custom_field(item, "workplace type", "location type", "remote"),
        workplace=_custom_field(item, "workplace type", "location type"),
        posted_date=item.text("first_published", "updated_at"),
        expires_at=item.text("application_deadline"),
        **spanned(map(_pay, item["pay_input_ranges"])),
    )


def _custom_field(item: Node, *names: str) -> str:
    return next(
        (field.text("value") for field in item["metadata"] if field.text("name").lower() in names), ""
    )


def _pay(pay: Node) -> PayRange:
    # A range has no period of its own, but its title may name one, as in "Hourly Pay Range".
    title = pay.text("title").lower()
    period = next((period for word, period in _PERIODS.items() if word in title), "")
    return PayRange(
        _from_cents(pay["min_cents"]), _from_cents(pay["max_cents"]), pay.text("currency_type"), period
    )


def _from_cents(cents: Node) -> str:
    digits = str(cents).zfill(3)
    return f"{digits[:-2]}.{digits[-2:]}" if str(cents).isdecimal() else ""


def _first_request(address: str) -> Request:
    """Without these parameters, Greenhouse leaves out the descriptions and the pay."""
    return Request(with_defaults(address, content="true", pay_transparency="true"))


def _read_list(answer: Answer) -> ListPage | None:
    rows = rows_of(answer.json["jobs"], FORMAT.item_marks, _adapt)
    return None if rows is None else ListPage(rows, evidence=Evidence(number(answer.json["meta"]["total"])))


FORMAT = JsonFormat(
    "Greenhouse JSON", items="jobs", item_marks=("absolute_url",), adapt=_adapt, is_snapshot=True
)
PLATFORM = Platform(
    name="greenhouse",
    title="Greenhouse",
    shown_as=FORMAT.name,
    example="https://job-boards.greenhouse.io/acme",
    checked=Checked.REAL,
    addresses={
        rf"{_BOARDS}/embed/job_board(?:/js)?\?(?:.*&)?for={NAME}(?:&.*)?": _FEED,
        rf"{_BOARDS}/{NAME}(?:/jobs)?": _FEED,
        rf"{_API}/?$": _FEED,
        _API: "",
    },
    job_addresses={
        rf"{_BOARDS}/embed/job_app\?(?:.*&)?for={NAME}(?:&.*)?": _FEED,
        rf"{_BOARDS}/{NAME}/jobs/\d+": _FEED,
    },
    first_request=_first_request,
    read_list=_read_list,
    recognises_empty=lambda root: True,
)
