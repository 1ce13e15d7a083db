"""SAP SuccessFactors: the search pages of a career site, and the XML feed of the older career portal."""

import re
from io import BytesIO

from importer.reading.document import Document
from importer.reading.formats import jobposting
from importer.reading.item import RawListing
from importer.reading.page import Evidence
from importer.reading.platforms.addresses import (
    endpoint,
    origin,
    parameter,
    path,
    with_defaults,
    with_parameters,
)
from importer.reading.platforms.declaration import Checked, Entry, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.labels import read_labelled
from importer.reading.platforms.lists import next_by_offset
from importer.reading.platforms.pages import counts, job_posting, with_class, words
from importer.reading.platforms.values import job_type_among, places
from importer.reading.syntax.xmlstream import stream
from importer.reading.syntax.xmltree import Element, Fields, local_name

_PORTAL = r"career\d*\.(?:successfactors|sapsf)\.(?:com|eu|cn)"
_COMPANY = r"\?(?:.*&)?(?:career_)?company=(?P<company>\w+)(?:&.*)?"
_XML = {"career_ns": "job_listing_summary", "resultType": "XML"}
_NEWEST_FIRST = {"sortColumn": "referencedate", "sortDirection": "desc"}


def _first_request(address: str) -> Request:
    if company := parameter(address, "company") or parameter(address, "career_company"):
        return Request(with_parameters(address, company=company, **_XML))
    if path(address).endswith(".xml"):
        return Request(address)
    # One host may hold a site for each of several brands, each in a folder.
    search = endpoint(address, "/search", f"{path(address)}/search/")
    return Request.page(with_defaults(with_parameters(search, startrow=None), **_NEWEST_FIRST))


def _read_list(answer: Answer) -> ListPage | None:
    if local_name(answer.xml.tag) == "Job-Listing":
        return ListPage(Entry(_adapt_xml(job, answer.address)) for job in stream(_well_formed(answer), "Job"))
    # Where nothing is found, the page lists the site's latest jobs instead.
    if answer.html.find(".//*[@id='noresults']") is not None and with_class(answer.html, "keywordsearch-q"):
        return ListPage(evidence=Evidence(0))
    rows = [
        row for row in with_class(answer.html, "data-row", "job-tile") if with_class(row, "jobTitle-link")
    ]
    if not rows:
        return None
    tiles_label = answer.html.find(".//*[@id='tile-search-results-label']")
    total = max(counts(words(*with_class(answer.html, "paginationLabel"), tiles_label)), default=None)
    return ListPage(
        [_entry(row, answer.address) for row in rows],
        next_by_offset(answer, "startrow", len(rows), total),
        Evidence(total),
        jobposting.canonical_address(answer.html),
    )


def _entry(row: Element, address: str) -> Entry:
    anchor = with_class(row, "jobTitle-link")[0]
    link = anchor.get("href", "")

    def column(name: str) -> str:
        """A table names its cells by class, and a tile by the end of an id."""
        values = (
            node for node in row.iter("*") if node.get("id", "").endswith(f"-section-{name.lower()}-value")
        )
        return words(*with_class(row, f"job{name}"), *values)

    listing = RawListing(
        id=path(link).rpartition("/")[2],
        link=link,
        title=words(anchor),
        location=re.sub(r"\s*\+\d+ \w+…?$", "", column("Location")),
        job_type=job_type_among([column("Shifttype")]),
        category=column("Department"),
        posted_date=column("Date"),
    )
    return Entry(listing, Request.page(f"{origin(address)}{path(link)}/") if address and path(link) else None)


def _read_detail(answer: Answer) -> RawListing | None:
    if not (posting := job_posting(answer)):
        return None
    shown = answer.html.iterfind(".//*[@data-careersite-propertyid]")
    fields = {field.get("data-careersite-propertyid", ""): words(field) for field in shown}
    link = jobposting.canonical_address(answer.html)
    return posting._replace(
        id=path(link).rpartition("/")[2],
        link=link,
        location=places(map(words, with_class(answer.html, "jobGeoLocation"))) or posting.location,
        job_type=posting.job_type or job_type_among(fields.values()),
        # The page's "industry" is a list of keywords for search engines.
        category=fields.get("department") or fields.get("dept", ""),
    )


def _well_formed(answer: Answer) -> Document:
    """A field that the employer has not named is served between the tags <> and </>."""
    text = re.sub(r"</?>", "", answer.document.text())
    return Document(BytesIO(text.encode("utf-8-sig", "ignore")), answer.document.limits)


def _adapt_xml(job: Element, address: str) -> RawListing:
    fields = Fields(job)
    labelled = read_labelled((field["label"], field["value"]) for field in map(Fields, job))
    page = {
        "company": parameter(address, "company"),
        "career_ns": "job_listing",
        "career_job_req_id": fields["reqid"],
    }
    return labelled._replace(
        id=fields["reqid"],
        link=with_parameters(f"{origin(address)}/career", **page) if all(page.values()) else "",
        title=fields["jobtitle"],
        # Tokens such as [[title]] are filled in only on the portal's own pages.
        description=re.sub(r"\[\[\w+\]\]", "", fields["job-description"]),
        location=labelled.location or fields["location"],
        category=fields["department"] or labelled.category,
        posted_date=fields["posted-date"],
    )


PLATFORM = Platform(
    name="successfactors",
    title="SAP SuccessFactors",
    example="https://career5.successfactors.eu/career?company=acme",
    checked=Checked.REAL,
    addresses={
        rf"(?!.*career_job_req_id){_PORTAL}/careers?{_COMPANY}": "",
        r"[\w-]+\.(?:jobs2web\.com|jobs\.hr\.cloud\.sap)(?:/search)?": "",
    },
    job_addresses={
        rf"(?P<host>{_PORTAL})/(?:careers?|sfcareer/\w+){_COMPANY}": "https://{host}/career?company={company}"
    },
    first_request=_first_request,
    read_list=_read_list,
    read_detail=_read_detail,
    remark="A site on the employer's domain needs `--platform`. If it draws its list by script, use its sitemap.",
)
