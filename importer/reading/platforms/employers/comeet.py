"""Comeet (Spark Hire Recruit): a board's page holds its positions, or the public token for its Careers API."""

import re

from importer.reading.item import RawListing
from importer.reading.page import joined
from importer.reading.platforms.addresses import is_on, origin, path, with_defaults, with_parameters
from importer.reading.platforms.declaration import Checked, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import rows_of
from importer.reading.platforms.pages import json_after
from importer.reading.platforms.values import worked
from importer.reading.syntax.jsontree import Node
from importer.reading.text.description import section

_BOARD = r"(?:www\.)?comeet\.com?/jobs/(?P<name>[\w.%-]+/\w+\.\w+)"


def _first_request(address: str) -> Request:
    if re.search(r"/positions$|\.json$", path(address)):
        return Request.json(with_defaults(address, details="true"))
    return Request.page(address)


def _read_list(answer: Answer) -> ListPage | None:
    for positions in (answer.json, json_after(answer.html, r"COMPANY_POSITIONS_DATA\s*=")):
        if (rows := rows_of(positions, ("uid", "name", "location"), _adapt)) is not None:
            return ListPage(rows)
    company = json_after(answer.html, r"COMPANY_DATA\s*=")
    uid, token = company.text("company_uid"), company.text("token")
    if not (re.fullmatch(r"\w+\.\w+", uid) and token and answer.address):
        return None
    host = "https://www.comeet.co" if is_on(answer.address, "comeet.com") else origin(answer.address)
    api = with_parameters(f"{host}/careers-api/2.0/company/{uid}/positions", token=token)
    return ListPage(next_request=_first_request(api))


def _adapt(item: Node) -> RawListing:
    place = item["location"]
    parts = item["details"] if "details" in item else item["custom_fields"]["details"]
    return RawListing(
        id=item.text("uid"),
        # A position has a row for each place, and only the hosted page differs between them.
        link=item.text("url_comeet_hosted_page", "url_recruit_hosted_page", "url_active_page"),
        title=item.text("name"),
        description="".join(section(part.text("name"), part.text("value")) for part in parts),
        company=item.text("company_name"),
        location=joined(*map(place.text, ("city", "state", "country"))) if place.text("city") else str(place),
        country=place.text("country"),
        postal_code=place.text("postal_code"),
        job_type=item.text("employment_type"),
        category=item.text("department"),
        seniority=item.text("experience_level"),
        posted_date=item.text("time_updated"),
        unlisted="The position is internal." if item["is_internal"].value is True else "",
        **worked(item.text("workplace_type") or ("remote" if place["is_remote"].value is True else "")),
    )


PLATFORM = Platform(
    name="comeet",
    title="Comeet",
    example="https://www.comeet.com/jobs/acme/A1.234",
    checked=Checked.EDITED,
    addresses={_BOARD: "", r"(?:www\.)?comeet\.com?/careers-api/2\.0/company/[\w.]+/positions": ""},
    job_addresses={rf"{_BOARD}/.+": "https://www.comeet.com/jobs/{name}"},
    first_request=_first_request,
    read_list=_read_list,
)
