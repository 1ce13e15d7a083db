"""Dayforce: the JSON interface behind a candidate portal. A search needs the token that its pages also ask for."""

import re
from typing import NamedTuple

from importer.reading.item import RawListing
from importer.reading.page import Evidence, joined
from importer.reading.platforms.addresses import incomplete_address, origin, path
from importer.reading.platforms.declaration import Checked, Entry, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import next_offset, number, rows_of
from importer.reading.platforms.values import PayRange, job_type_among, one_country, places, spanned
from importer.reading.syntax.jsontree import Node
from importer.reading.text.description import section

_EXAMPLE = "https://jobs.dayforcehcm.com/en-US/acme/CANDIDATEPORTAL"
_SITE = "https://jobs.dayforcehcm.com"
_CULTURE = r"(?:/(?P<culture>[a-z]{2}-[a-z]{2}))?+"
_BOARD = rf"(?P<board>jobs\.dayforcehcm\.com(?!/api/|/_next/){_CULTURE}/[\w-]+(?:/[\w-]+)?)"
_OLD_BOARD = r"[\w-]+\.dayforcehcm\.com/CandidatePortal/(?P<culture>[\w-]+)/(?P<name>[\w-]+)"
_PATH = re.compile(rf"{_CULTURE}/(?P<client>[\w-]+)(?:/(?P<code>[\w-]+))?", re.IGNORECASE)
_FIRST_BOARD = "CANDIDATEPORTAL"


class _Portal(NamedTuple):
    host: str
    culture: str
    client: str
    code: str


def _portal(address: str) -> _Portal | None:
    found = _PATH.match(path(address))
    return found and _Portal(
        origin(address), found["culture"] or "en-US", found["client"], found["code"] or _FIRST_BOARD
    )


def _first_request(address: str) -> Request:
    if not _portal(address):
        raise incomplete_address("a candidate portal", _EXAMPLE)
    return Request.json(f"{origin(address)}/api/auth/csrf")


def _search(portal: _Portal, token: str, start: int) -> Request:
    body = {
        "clientNamespace": portal.client,
        "jobBoardCode": portal.code,
        "cultureCode": portal.culture,
        "paginationStart": start,
    }
    url = f"{portal.host}/api/geo/{portal.client}/jobposting/search"
    return Request.post(url, body, {"X-CSRF-TOKEN": token}, token=token, start=start)


def _read_list(answer: Answer) -> ListPage | None:
    portal, total = _portal(answer.address), number(answer.json["maxCount"])
    if portal and re.fullmatch(r"[!-~]+", token := answer.json.text("csrfToken")):
        return ListPage(next_request=_search(portal, token, 0))
    rows = rows_of(answer.json["jobPostings"], ("jobPostingId",), lambda item: _entry(item, portal))
    if rows is None:
        return None
    start = next_offset(answer.note("start"), len(rows), total)
    return ListPage(
        rows, _search(portal, answer.note("token"), start) if portal and start else None, Evidence(total)
    )


def _entry(item: Node, portal: _Portal | None) -> Entry:
    listing, board = _adapt(item), item.text("jobBoardId")
    if not (portal and listing.id.isdecimal() and board.isdecimal()):
        return Entry(listing)
    host, culture, client, code = portal
    detail = Request.json(f"{host}/api/geo/{client}/jobposting/{client}/{culture}/{board}/{listing.id}")
    return Entry(listing._replace(link=f"{host}/{culture}/{client}/{code}/jobs/{listing.id}"), detail)


def _read_detail(answer: Answer) -> RawListing | None:
    item = answer.json
    if "jobPostingContent" not in item:
        return None
    parts = (item["jobPostingContent"].text(f"jobDescription{part}") for part in ("Header", "", "Footer"))
    terms = Node(
        {attribute.text("name"): attribute["value"].value for attribute in item["jobPostingAttributes"]}
    )
    # Employers give hourly amounts under the type "Salary" too, so only "Hourly" names a period.
    period = "hour" if terms.text("PayType").lower().startswith("hour") else ""
    pay = PayRange(
        terms.text("HiringMinRate"), terms.text("HiringMaxRate"), item.text("isoCurrencyRegion"), period
    )
    return _adapt(item)._replace(
        description="".join(section("", part) for part in parts),
        job_type=job_type_among(map(terms.text, terms.names())),
        category=terms.text("JobFamily", "JobFunction"),
        **spanned([pay]),
    )


def _adapt(item: Node) -> RawListing:
    sites = list(item["postingLocations"])
    return RawListing(
        id=item.text("jobPostingId"),
        title=item.text("jobTitle"),
        description=item.text("jobDescription"),
        location=places(map(_place, sites)),
        country=one_country(site["isoCountryCode"] for site in sites),
        remote="true" if item["hasVirtualLocation"].value is True else "",
        posted_date=item.text("postingStartTimestampUTC"),
        expires_at=item.text("postingExpiryTimestampUTC"),
    )


def _place(site: Node) -> str:
    if not site.text("cityName"):
        return site.text("formattedAddress")
    return joined(*map(site.text, ("cityName", "stateCode", "isoCountryCode")))


PLATFORM = Platform(
    name="dayforce",
    title="Dayforce",
    example=_EXAMPLE,
    checked=Checked.REAL,
    addresses={
        _BOARD: "",
        rf"{_OLD_BOARD}/Site/(?P<code>[\w-]+)": _SITE + "/{culture}/{name}/{code}",
        _OLD_BOARD: _SITE + "/{culture}/{name}/" + _FIRST_BOARD,
    },
    job_addresses={rf"{_BOARD}/jobs/.+": "https://{board}"},
    first_request=_first_request,
    read_list=_read_list,
    read_detail=_read_detail,
    remark="A language that the portal does not offer gives an empty board.",
)
