"""Oracle Taleo Enterprise: a career section's page opens a session and names its portal, which is then searched."""

import re
from urllib.parse import unquote

from importer.reading.item import RawListing
from importer.reading.page import Evidence
from importer.reading.platforms.addresses import incomplete_address, origin, parameter, path, with_parameters
from importer.reading.platforms.declaration import Checked, Entry, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import number, rows_of
from importer.reading.platforms.pages import embedded_json, scripts
from importer.reading.platforms.values import job_type_among, places
from importer.reading.syntax.jsontree import Node
from importer.reading.syntax.xmltree import Fields
from importer.reading.text.description import section

_EXAMPLE = "https://acme.taleo.net/careersection/ex/jobsearch.ftl"
_SECTION = r"(?P<board>[\w-]+\.taleo\.net/careersection/[\w.%+-]+)"
_DATE = re.compile(r"[^\W\d]{3,9}\.? \d\d?, \d{4}|\d\d?[ -][^\W\d]{3,9}\.?[ -]\d{4}|\d{4}-\d\d-\d\d")
_STRING = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ARRAY = rf"\[((?:\s*+(?:{_STRING})\s*+,?)*+)\s*\]"
_RICH_TEXT = "!*!"


def _section(address: str) -> str:
    found = re.match(r".*?/careersection/[^/]+", path(address))
    return origin(address) + found[0] if found else ""


def _language(address: str) -> str:
    return parameter(address, "lang") or "en"


def _first_request(address: str) -> Request:
    if not _section(address):
        raise incomplete_address("a career section", _EXAMPLE)
    portal = parameter(address, "portal") or None
    return Request.page(
        with_parameters(f"{_section(address)}/jobsearch.ftl", lang=_language(address), portal=portal)
    )


def _search(address: str, portal: str, page: int) -> Request:
    url = f"{origin(address)}/careersection/rest/jobboard/searchjobs"
    body = {
        "multilineEnabled": False,
        # The third order is by the date of posting.
        "sortingSelection": {"sortBySelectionParam": "3", "ascendingSortingOrder": "false"},
        "fieldData": {"fields": {"KEYWORD": parameter(address, "keyword")}, "valid": True},
        "filterSelectionParam": {"searchFilterSelections": []},
        "advancedSearchFiltersSelectionParam": {"searchFilterSelections": []},
        "pageNo": page,
    }
    url = with_parameters(url, lang=_language(address), portal=portal)
    return Request.post(url, body, {"tz": "GMT+00:00", "tzname": "UTC"}, page=page)


def _read_list(answer: Answer) -> ListPage | None:
    address, paging = answer.address, answer.json["pagingData"]
    if answer.request.is_page:
        found = re.search(r"portalNo\W{1,5}(\d+)", scripts(answer.html))
        portal = found[1] if found else parameter(address, "portal")
        return ListPage(next_request=_search(address, portal, 1)) if portal else None
    rows = rows_of(answer.json["requisitionList"], ("column",), lambda item: _entry(item, address))
    if rows is None or answer.json["careerSectionUnAvailable"].value is True:
        return None
    total, page = number(paging["totalCount"]), number(answer.note("page"))
    # A page may be short and still not be the last, so pages are counted at their stated size.
    has_more = page and len(rows) and page * (number(paging["pageSize"]) or len(rows)) < (total or 0)
    portal = parameter(answer.request.url, "portal")
    return ListPage(rows, _search(address, portal, page + 1) if page and has_more else None, Evidence(total))


def _entry(item: Node, address: str) -> Entry:
    """Each employer chooses its own columns. A row says only which hold the title and the places."""
    cells = dict(enumerate(map(str, item["column"])))
    place_cells = (cells.get(number(index) or 0, "") for index in item["locationsColumns"])
    job, board = item.text("contestNo", "jobId"), _section(address)
    link = (
        with_parameters(f"{board}/jobdetail.ftl", job=job, lang=_language(address)) if board and job else ""
    )
    dates = [cell for cell in cells.values() if _DATE.fullmatch(cell)]
    listing = RawListing(
        id=job,
        link=link,
        title=cells.get(number(item["linkedColumn"]) or 0, ""),
        location=places(place for cell in place_cells for place in _listed_places(cell)),
        job_type=job_type_among(cells.values()),
        # Of two dates, one is a deadline, and nothing says which.
        posted_date=dates[0] if len(dates) == 1 else "",
    )
    return Entry(listing, Request.page(link) if link else None)


def _listed_places(cell: str) -> Node:
    return embedded_json(cell) if cell.startswith("[") else Node(cell)


def _read_detail(answer: Answer) -> RawListing | None:
    code = scripts(answer.html)
    values = _strings(
        code, r"""fillList\(\s*['"]requisitionDescriptionInterface['"],\s*['"]descRequisition['"],\s*"""
    )
    if not values:
        return None
    labels = _strings(code.partition("descRequisition:")[2], r"_hlid:\s*")
    fields = Fields(())
    for label, value in zip(labels, values, strict=False):
        if value:
            fields.setdefault(label.removeprefix("reqlistitem.").lower(), value)
    if not labels:
        fields.update(_unlabelled(values))
    # Each text is there twice, and custom fields hold parts of the description too.
    texts = dict.fromkeys(
        unquote(value.removeprefix(_RICH_TEXT)) for value in values if value.startswith(_RICH_TEXT)
    )
    posted, expires = (_DATE.match(fields[name]) for name in ("postingdate", "unpostingdate"))
    return RawListing(
        id=fields["contestnumber"],
        title=unquote(fields["title"]),
        description="".join(section("", text.replace("\\:", ":").strip()) for text in texts),
        location=places([unquote(fields["primarylocation"]), *unquote(fields["otherlocations"]).split(", ")]),
        job_type=fields["jobschedule"] or job_type_among(values),
        category=unquote(fields["jobfield"]),
        posted_date=posted[0] if posted else "",
        expires_at=expires[0] if expires else "",
    )


def _unlabelled(values: list[str]) -> dict[str, str]:
    """What a page without its labels still shows. Every layout has the title and the number at these positions."""
    place = next((value for value in values if re.fullmatch(r"[A-Z]{2}-[A-Z\d]{1,3}-\D.{1,60}", value)), "")
    return {**dict(zip(("title", "contestnumber"), values[9:11], strict=False)), "primarylocation": place}


def _strings(code: str, before: str) -> list[str]:
    """The members of the JavaScript array of strings that follows a pattern."""
    found = re.search(before + _ARRAY, code, re.DOTALL)
    literals = re.findall(_STRING, found[1], re.DOTALL) if found else []
    return [re.sub(r"\\(u[\da-fA-F]{4}|x[\da-fA-F]{2}|.)", _unescaped, literal[1:-1]) for literal in literals]


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code[1:], 16)) if code[1:] else {"n": "\n", "r": "\r", "t": "\t"}.get(code, code)


PLATFORM = Platform(
    name="taleo",
    title="Taleo Enterprise",
    example=_EXAMPLE,
    checked=Checked.EDITED,
    addresses={rf"{_SECTION}(?:/(?:jobsearch|moresearch|joblist)\.ftl)?": ""},
    job_addresses={rf"{_SECTION}/job(?:detail|apply)\.ftl": "https://{board}/jobsearch.ftl"},
    first_request=_first_request,
    read_list=_read_list,
    read_detail=_read_detail,
    remark="Taleo Business Edition, and career sections without the faceted search, are not read.",
)
