"""Adzuna's search API. The page's number is the last part of the path."""

import re
from datetime import timedelta

from importer.reading.item import RawListing
from importer.reading.page import joined
from importer.reading.platforms.addresses import origin, path, with_defaults
from importer.reading.platforms.declaration import Checked, Kind, ListPage, Platform, Rate
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import next_offset, number, rows_of
from importer.reading.platforms.values import PayRange, spanned
from importer.reading.syntax.jsontree import Node

_EXAMPLE = "https://api.adzuna.com/v1/api/jobs/gb/search/1?app_id=ID&app_key=KEY&what=nurse"
_PATH = re.compile(r"/(?P<country>[a-z]{2})/search(?:/(?P<page>\d{1,6}))?$")
# Pay is given for a year, in the currency of the country that was searched.
_CURRENCIES = {
    **dict.fromkeys(("at", "be", "de", "es", "fr", "it", "nl"), "EUR"),
    "au": "AUD",
    "br": "BRL",
    "ca": "CAD",
    "ch": "CHF",
    "gb": "GBP",
    "in": "INR",
    "mx": "MXN",
    "nz": "NZD",
    "pl": "PLN",
    "sg": "SGD",
    "us": "USD",
    "za": "ZAR",
}


def _at_page(url: str, page: int) -> str:
    return re.sub(r"/search(?:/\d*)?(?=[?#]|$)", f"/search/{page}", url, count=1)


def _first_request(address: str) -> Request:
    found = _PATH.search(path(address))
    page = int(found["page"] or 1) if found else 1
    return Request.json(with_defaults(_at_page(address, page), results_per_page=50, sort_by="date"))


def _read_list(answer: Answer) -> ListPage | None:
    found = _PATH.search(path(answer.request.url))
    country = found["country"] if found else ""
    rows = rows_of(answer.json["results"], ("redirect_url", "title"), lambda item: _adapt(item, country))
    if rows is None:
        return None
    seen = next_offset(answer.note("seen"), len(rows), number(answer.json["count"]))
    if not (found and seen):
        return ListPage(rows)
    return ListPage(rows, answer.again(_at_page(answer.request.url, int(found["page"] or 1) + 1), seen=seen))


def _adapt(item: Node, country: str) -> RawListing:
    # Each country has a site of its own, as in adzuna.com.au, so a saved file shows its country too.
    ending = origin(item.text("redirect_url")).rpartition(".")[2]
    country = country or {"com": "us", "uk": "gb"}.get(ending, ending if ending in _CURRENCIES else "")
    # The areas run from the country down to the town.
    areas = list(map(str, item["location"]["area"]))
    # A predicted salary is Adzuna's own estimate, which the employer never stated.
    pay = Node(None) if item.text("salary_is_predicted") in ("1", "true") else item
    return RawListing(
        id=item.text("id"),
        link=item.text("redirect_url"),
        title=item.text("title"),
        description=item.text("description"),
        company=item["company"].text("display_name"),
        location=joined(*item["location"].text("display_name").split(", "), *areas[1:2], *areas[:1]),
        country=country.upper() or "".join(areas[:1]),
        job_type=joined(item.text("contract_type"), item.text("contract_time")),
        category=item["category"].text("label"),
        posted_date=item.text("created"),
        **spanned(
            [PayRange(pay.text("salary_min"), pay.text("salary_max"), _CURRENCIES.get(country, ""), "year")]
        ),
    )


PLATFORM = Platform(
    name="adzuna",
    title="Adzuna",
    kind=Kind.SEARCH,
    example=_EXAMPLE,
    checked=Checked.REAL,
    addresses={r"api\.adzuna\.com/v1/api/jobs/[a-z]{2}/search(?:/\d+)?": ""},
    first_request=_first_request,
    read_list=_read_list,
    is_snapshot=False,
    # A free key allows 25 requests a minute and 250 a day.
    rate=Rate(25, 60),
    interval=timedelta(hours=6),
    domains=("api.adzuna.com",),
    advice=dict.fromkeys((400, 401), "Adzuna needs your app_id and app_key in the address."),
    remark="Descriptions are excerpts. Pay that Adzuna only predicts is left out.",
)
