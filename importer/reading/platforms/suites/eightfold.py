"""Eightfold: ten jobs to a page, through whichever of its two interfaces the employer's site has."""

import re
from dataclasses import replace
from urllib.parse import urlencode

from importer.reading.item import RawListing
from importer.reading.page import Evidence
from importer.reading.platforms.addresses import on_site, origin, parameter, path, query, with_parameters
from importer.reading.platforms.declaration import Checked, Entry, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import next_by_offset, number, rows_of
from importer.reading.platforms.pages import scripts
from importer.reading.platforms.values import job_type_among, places, worked
from importer.reading.syntax.jsontree import Node

_NEWER, _OLDER = "/api/pcsx/search", "/api/apply/v2/jobs"
_HOST = r"(?!(?:www|apidocs|static)\.)(?P<name>[\w-]+)\.eightfold\.ai"
_FILTER = re.compile(r"query|location|filter_\w+")


def _first_request(address: str) -> Request:
    if path(address).endswith((_NEWER, _OLDER)):
        return Request.json(with_parameters(address, start=0))
    domain = parameter(address, "domain")
    # The interfaces need the employer's domain, which the site's page names.
    return _search(address, domain) if domain else Request.page(f"{origin(address)}/careers")


def _search(address: str, domain: str) -> Request:
    filters = [pair for pair in query(address) if _FILTER.fullmatch(pair[0])]
    terms = urlencode([("domain", domain), *filters, ("start", 0), ("num", 10), ("sort_by", "timestamp")])
    newer, older = (Request.json(f"{origin(address)}{api}?{terms}") for api in (_NEWER, _OLDER))
    return replace(newer, instead=older)


def _read_list(answer: Answer) -> ListPage | None:
    if answer.request.is_page:
        found = re.search(r"""_EF_GROUP_ID\s*=\s*['"]([\w.-]+)""", scripts(answer.html))
        return found and ListPage(next_request=_search(answer.address, found[1]))
    is_newer, url = "data" in answer.json, answer.request.url
    result = answer.json["data"] if is_newer else answer.json

    def entry(item: Node) -> Entry:
        job, domain = item.text("id"), parameter(url, "domain") or None
        if is_newer:
            detail = with_parameters(
                f"{origin(url)}/api/pcsx/position_details", position_id=job, domain=domain
            )
        else:
            detail = with_parameters(f"{origin(url)}{_OLDER}/{job}", domain=domain)
        return Entry(_adapt(item, url), Request.json(detail) if url and job.isdecimal() else None)

    marks = ("name",) if answer.is_named else ("positionUrl" if is_newer else "canonicalPositionUrl",)
    rows, total = rows_of(result["positions"], marks, entry), number(result["count"])
    return (
        None
        if rows is None
        else ListPage(rows, next_by_offset(answer, "start", len(rows), total), Evidence(total))
    )


def _read_detail(answer: Answer) -> RawListing | None:
    item = answer.json["data"] if answer.json["data"].names() else answer.json
    if not (item.text("name") and ("jobDescription" in item or "job_description" in item)):
        return None
    custom = (str(item[name]) for name in item.names() if name.startswith("efcustom"))
    apply_link = item["positionUserActions"]["applyAction"].text("applyUrl") or item.text(
        "apply_redirect_url"
    )
    return _adapt(item, answer.request.url)._replace(job_type=job_type_among(custom), apply_link=apply_link)


def _adapt(item: Node, url: str) -> RawListing:
    return RawListing(
        id=item.text("id"),
        link=on_site(url, item.text("publicUrl", "canonicalPositionUrl", "positionUrl")),
        title=item.text("name"),
        description=item.text("jobDescription", "job_description"),
        location=places(item["locations"]) or item.text("location"),
        category=item.text("department"),
        posted_date=item.text("postedTs", "t_create", "creationTs"),
        # Remote work is "remote_local" or "remote_global".
        **worked(item.text("workLocationOption", "work_location_option").partition("_")[0]),
    )


PLATFORM = Platform(
    name="eightfold",
    title="Eightfold",
    example="https://acme.eightfold.ai/careers",
    checked=Checked.REAL,
    addresses={rf"{_HOST}(?:/careers|{_NEWER}|{_OLDER})?": ""},
    job_addresses={
        rf"{_HOST}/careers/job/[^?#]+(?P<domain>\?domain=[\w.-]+)?.*": "https://{name}.eightfold.ai/careers{domain}"
    },
    first_request=_first_request,
    read_list=_read_list,
    read_detail=_read_detail,
)
