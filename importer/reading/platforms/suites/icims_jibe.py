"""iCIMS Career Sites, once called Jibe: /api/jobs on the employer's own domain, with the descriptions in the list."""

from urllib.parse import quote

from importer.reading.item import RawListing
from importer.reading.page import Evidence, joined
from importer.reading.platforms.addresses import SUBDOMAIN, endpoint, origin, with_parameters
from importer.reading.platforms.declaration import Checked, ListPage, Platform
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import next_by_page, number, rows_of
from importer.reading.platforms.values import PayRange, places, spanned
from importer.reading.syntax.jsontree import Node

_PAY = ("salary_min_value", "salary_max_value", "salary_currency", "salary_frequency")


def _first_request(address: str) -> Request:
    return Request.json(with_parameters(endpoint(address, "/api/jobs"), page=1, limit=100))


def _read_list(answer: Answer) -> ListPage | None:
    rows = rows_of(answer.json["jobs"], ("data",), lambda item: _adapt(item["data"], origin(answer.address)))
    total = number(answer.json["totalCount"])
    return (
        None
        if rows is None
        else ListPage(rows, next_by_page(answer, "page", len(rows), total), Evidence(total))
    )


def _adapt(job: Node, site: str) -> RawListing:
    slug, others = job.text("slug", "req_id"), list(job["additional_locations"])
    page = f"{site}/jobs/{quote(slug, errors='replace')}" if site and slug else ""
    return RawListing(
        id=slug,
        link=job["meta_data"].text("canonical_url") or page or job.text("apply_url"),
        apply_link=job.text("apply_url"),
        title=job.text("title"),
        description=job.text("description"),
        company=job.text("hiring_organization"),
        company_logo=job.text("hiring_organization_logo"),
        location=places(joined(*map(site.text, ("city", "state", "country"))) for site in [job, *others])
        or job.text("full_location", "location_name"),
        country="" if others else job.text("country_code"),
        postal_code=job.text("postal_code"),
        job_type=job.text("employment_type"),
        category=job.text("categories", "department"),
        posted_date=job.text("posted_date", "create_date"),
        expires_at=job.text("posting_expiry_date"),
        unlisted="The job is internal."
        if job["internal"].value is True and not job["external"].value
        else "",
        **spanned([PayRange(*map(job.text, _PAY))]),
    )


PLATFORM = Platform(
    name="icims-jibe",
    title="iCIMS Career Sites (Jibe)",
    example="https://acme.jibeapply.com/jobs",
    checked=Checked.EDITED,
    addresses={rf"{SUBDOMAIN}\.jibeapply\.com(?:(?:/[\w-]+)?/jobs)?": ""},
    job_addresses={rf"{SUBDOMAIN}\.jibeapply\.com(?:/[\w-]+)?/jobs/.+": "https://{name}.jibeapply.com/jobs"},
    first_request=_first_request,
    read_list=_read_list,
    remark="A site on the employer's domain needs `--platform`.",
)
