"""BambooHR: the JSON behind a hosted careers page."""

from importer.reading.item import RawListing
from importer.reading.page import Evidence, joined
from importer.reading.platforms.addresses import SUBDOMAIN, endpoint, origin, path
from importer.reading.platforms.declaration import Checked, Entry, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import number, rows_of
from importer.reading.platforms.values import worked
from importer.reading.syntax.jsontree import Node

_HOST = rf"(?!(?:resources|documentation|staticfe|images\d*)\.){SUBDOMAIN}\.bamboohr\.(?P<domain>com|co\.uk)"
_BOARD = "https://{name}.bamboohr.{domain}/careers"
_WORKPLACES = {"0": "onsite", "1": "remote", "2": "hybrid"}


def _read_list(answer: Answer) -> ListPage | None:
    site = origin(answer.address)

    def entry(item: Node) -> Entry:
        link = f"{site}/careers/{item.text('id')}" if site and item.text("id").isdecimal() else ""
        return Entry(_adapt(item)._replace(link=link), Request.json(f"{link}/detail") if link else None)

    rows = rows_of(answer.json["result"], ("jobOpeningName",), entry)
    return (
        None if rows is None else ListPage(rows, evidence=Evidence(number(answer.json["meta"]["totalCount"])))
    )


def _read_detail(answer: Answer) -> RawListing | None:
    item = answer.json["result"]["jobOpening"]
    return _adapt(item) if item.text("jobOpeningName") else None


def _adapt(item: Node) -> RawListing:
    # A job that is not tied to an office has its place in "atsLocation".
    place = item["location"] if item["location"].text("city", "state") else item["atsLocation"]
    country, link = place.text("addressCountry", "country"), item.text("jobOpeningShareUrl")
    way = _WORKPLACES.get(item.text("locationType"), "remote" if item["isRemote"].value is True else "")
    return RawListing(
        id=item.text("id") or path(link).rpartition("/")[2],
        link=link,
        title=item.text("jobOpeningName"),
        description=item.text("description"),
        location=joined(place.text("city"), place.text("state", "province"), country),
        country=country,
        postal_code=place.text("postalCode"),
        job_type=item.text("employmentStatusLabel"),
        category=item.text("departmentLabel"),
        seniority=item.text("minimumExperience"),
        salary=item.text("compensation"),
        posted_date=item.text("datePosted"),
        **worked(way),
    )


PLATFORM = Platform(
    name="bamboohr",
    title="BambooHR",
    example="https://acme.bamboohr.com/careers",
    checked=Checked.REAL,
    addresses={rf"{_HOST}(?:/careers(?:/list)?|/jobs(?:/embed2\.php)?|/js/(?:embed|jobs2)\.js)?": _BOARD},
    job_addresses={rf"{_HOST}/(?:careers|jobs)/.+": _BOARD},
    first_request=lambda address: Request.json(endpoint(address, "/careers/list")),
    read_list=_read_list,
    read_detail=_read_detail,
)
