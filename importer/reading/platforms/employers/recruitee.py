"""Recruitee's Careers Site API."""

from importer.reading.formats.jsonlist import JsonFormat
from importer.reading.item import RawListing
from importer.reading.page import joined
from importer.reading.platforms.addresses import SUBDOMAIN, endpoint
from importer.reading.platforms.declaration import Checked, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import rows_of
from importer.reading.platforms.values import one_country, places
from importer.reading.syntax.jsontree import Node
from importer.reading.text.description import section

_FEED = "https://{name}.recruitee.com/api/offers/"
_HOST = rf"{SUBDOMAIN}\.recruitee\.com"
_WORKPLACES = {"remote": "remote", "hybrid": "hybrid", "on_site": "onsite"}


def _adapt(item: Node) -> RawListing:
    pay = item["salary"]
    return RawListing(
        id=item.text("id"),
        link=item.text("careers_url", "careers_apply_url"),
        apply_link=item.text("careers_apply_url"),
        title=item.text("title"),
        description=section("", item.text("description")) + section("", item.text("requirements")),
        company=item.text("company_name"),
        location=_location(item),
        country=one_country(site["country_code"] for site in [item, *item["locations"]]),
        postal_code=item.text("postal_code"),
        job_type=item.text("employment_type_code"),
        category=item.text("department", "category_code"),
        seniority=item.text("experience_code"),
        tags=item.text("tags"),
        salary_min=pay.text("min"),
        salary_max=pay.text("max"),
        salary_currency=pay.text("currency"),
        salary_period=pay.text("period"),
        remote=item.text("remote"),
        # An offer may allow several, and the freest is what a reader looks for.
        workplace=next((way for flag, way in _WORKPLACES.items() if item[flag].value is True), ""),
        posted_date=item.text("published_at", "created_at"),
        expires_at=item.text("close_at"),
    )


def _location(item: Node) -> str:
    """The member "location" names only the main place, or says no more than "Remote job"."""
    label, city, country = item.text("location"), item.text("city"), item.text("country")
    main = "" if label and (city or country) in label else joined(city, country)
    others = (site for site in item["locations"] if site.text("city") != city or not (city or country))
    return places([label, main, *(joined(*map(site.text, ("city", "state", "country"))) for site in others)])


def _read_list(answer: Answer) -> ListPage | None:
    rows = rows_of(answer.json["offers"], FORMAT.item_marks, _adapt)
    return None if rows is None else ListPage(rows)


FORMAT = JsonFormat(
    "Recruitee JSON", items="offers", item_marks=("careers_url",), adapt=_adapt, is_snapshot=True
)
PLATFORM = Platform(
    name="recruitee",
    title="Recruitee",
    shown_as=FORMAT.name,
    example="https://acme.recruitee.com",
    checked=Checked.REAL,
    addresses={rf"{_HOST}(?:/l/\w+)?": _FEED, rf"{_HOST}/api/offers": ""},
    job_addresses={rf"{_HOST}(?:/l/\w+)?/o/.+": _FEED},
    first_request=lambda address: Request(endpoint(address, "/api/offers/")),
    read_list=_read_list,
    recognises_empty=lambda root: True,
    advice={
        401: "Recruitee requires the employer's token from 10 February 2027. The employer makes a Careers API "
        'token under Settings, Apps and plugins; give it as the header "X-Careers-Sites-Token: TOKEN".'
    },
    remark="From 2027-02-10 it needs the employer's token, as the header `X-Careers-Sites-Token`.",
)
