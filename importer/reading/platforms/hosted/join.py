"""JOIN: a company's page holds its first jobs and its id, with which a GraphQL query lists them all."""

from urllib.parse import quote

from importer.reading.item import RawListing
from importer.reading.page import Evidence, joined
from importer.reading.platforms.addresses import origin, path
from importer.reading.platforms.declaration import Checked, Entry, ListPage, Platform, with_detail
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import number, rows_of
from importer.reading.platforms.pages import embedded_json, job_posting
from importer.reading.platforms.values import worked
from importer.reading.syntax.jsontree import Node

_BOARD = r"(?:www\.)?join\.com/companies/(?P<name>[\w.%-]+)"
_PAGE_SIZE = 100
_QUERY = """query ($companyId: Int!, $page: Float!, $pageSize: Float!) {
  publicJobs(input: {companyId: $companyId, paginationPage: {page: $page, pageSize: $pageSize}}) {
    pageInfo { page pageCount rowCount }
    items {
      id idParam title createdAt workplaceType
      category { name } employmentType { name } city { cityName countryName } country { iso3166 }
    }
  }
}"""


def _state(answer: Answer) -> Node:
    data = answer.html.findtext(".//script[@id='__NEXT_DATA__']") or ""
    return embedded_json(data.strip())["props"]["pageProps"]["initialState"]


def _search(address: str, company: int, name: str, page: int) -> Request:
    body = {"query": _QUERY, "variables": {"companyId": company, "page": page, "pageSize": _PAGE_SIZE}}
    return Request.post(
        f"{origin(address)}/candidate-api/graphql", body, company=company, name=name, page=page
    )


def _read_list(answer: Answer) -> ListPage | None:
    state, address = _state(answer), answer.address
    if state["job"].names():
        return None
    # The page for an unknown company has an empty list too, but no company.
    if state["company"].text("id"):
        jobs, paging, about = state["jobs"], state["jobs"]["pagination"], state["company"]
        company, name, page = number(about["id"]), about.text("name"), 0
    else:
        jobs, about = answer.json["data"]["publicJobs"], Node(None)
        company, name, page = (
            number(answer.note("company")),
            answer.note("name"),
            number(answer.note("page")) or 1,
        )
        paging = jobs["pageInfo"]
    saved_board = f"https://join.com/companies/{about.text('domain')}" if about.text("domain") else ""
    board = origin(address) + path(address) or saved_board

    def entry(item: Node) -> Entry:
        job = quote(item.text("idParam"), safe="", errors="replace")
        link = f"{board}/{job}" if board and job else ""
        return Entry(
            _adapt(item)._replace(link=link, company=name), Request.page(link) if link and address else None
        )

    rows = rows_of(jobs["items"], ("idParam",), entry)
    if rows is None:
        return None
    evidence = Evidence(number(paging.text("rowCount", "total")))
    if not (address and company and len(rows) and max(page, 1) < (number(paging["pageCount"]) or 0)):
        return ListPage(rows, evidence=evidence)
    # The query starts again from the first job, so those of the company's page are left to it.
    return ListPage(rows if page else (), _search(address, company, name, page + 1), evidence)


def _read_detail(answer: Answer) -> RawListing | None:
    job, posting = _state(answer)["job"], job_posting(answer)
    if not job.text("title"):
        return posting
    stated = _adapt(job)._replace(description=job.text("schemaDescription"), company=job.text("company"))
    return with_detail(posting or RawListing(description=job.text("description")), stated)._replace(
        id=stated.id
    )


def _adapt(job: Node) -> RawListing:
    kind = job["employmentType"].text("name")
    return RawListing(
        id=job.text("id"),
        title=job.text("title"),
        location=joined(job["city"].text("cityName"), job["city"].text("countryName")),
        country=job["country"].text("iso3166"),
        # "Employee" says nothing of the hours, which the job's own page gives.
        job_type="" if kind == "Employee" else kind,
        category=job.text("category"),
        posted_date=job.text("createdAt"),
        **worked(job.text("workplaceType")),
    )


PLATFORM = Platform(
    name="join",
    title="JOIN",
    example="https://join.com/companies/acme",
    checked=Checked.REAL,
    addresses={_BOARD: "https://join.com/companies/{name}"},
    job_addresses={rf"{_BOARD}/.+": "https://join.com/companies/{name}"},
    first_request=lambda address: Request.page(origin(address) + path(address)),
    read_list=_read_list,
    read_detail=_read_detail,
)
