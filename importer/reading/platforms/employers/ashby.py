"""Ashby's job posting API."""

from importer.reading.formats.jsonlist import JsonFormat
from importer.reading.item import RawListing
from importer.reading.platforms.addresses import NAME
from importer.reading.platforms.declaration import Checked, ListPage, Platform
from importer.reading.platforms.exchange import Answer
from importer.reading.platforms.lists import rows_of
from importer.reading.platforms.values import one_country, places
from importer.reading.syntax.jsontree import Node
from importer.reading.text.description import text_to_html

_FEED = "https://api.ashbyhq.com/posting-api/job-board/{name}?includeCompensation=true"


def _adapt(item: Node) -> RawListing:
    compensation = item["compensation"]
    salaries = (
        part for part in compensation["summaryComponents"] if part.text("compensationType") == "Salary"
    )
    pay = next(salaries, Node(None))
    sites = [item, *item["secondaryLocations"]]
    return RawListing(
        id=item.text("id"),
        link=item.text("jobUrl", "applyUrl"),
        apply_link=item.text("applyUrl"),
        title=item.text("title"),
        description=item.text("descriptionHtml") or text_to_html(item.text("descriptionPlain")),
        location=places(site["location"] for site in sites),
        country=one_country(_address(site)["addressCountry"] for site in sites),
        postal_code=_address(item).text("postalCode"),
        job_type=item.text("employmentType"),
        category=item.text("department", "team"),
        salary=compensation.text("scrapeableCompensationSalarySummary", "compensationTierSummary"),
        salary_min=pay.text("minValue"),
        salary_max=pay.text("maxValue"),
        salary_currency=pay.text("currencyCode"),
        salary_period=pay.text("interval"),
        # isRemote is true on hybrid roles too.
        remote=item.text("workplaceType", "isRemote"),
        workplace=item.text("workplaceType"),
        posted_date=item.text("publishedAt"),
        unlisted="" if FORMAT.is_listed(item) else "The job is meant only for those who were given its link.",
    )


def _address(site: Node) -> Node:
    address = site["address"]
    return address["postalAddress"] if address["postalAddress"].names() else address


def _read_list(answer: Answer) -> ListPage | None:
    rows = rows_of(answer.json["jobs"], FORMAT.item_marks, _adapt)
    return None if rows is None else ListPage(rows)


FORMAT: JsonFormat = JsonFormat(
    "Ashby JSON",
    items="jobs",
    item_marks=("jobUrl", "isListed"),
    envelope_marks=("apiVersion",),
    adapt=_adapt,
    is_snapshot=True,
    is_listed=lambda item: item["isListed"].value is not False,
)
PLATFORM = Platform(
    name="ashby",
    title="Ashby",
    shown_as=FORMAT.name,
    example="https://jobs.ashbyhq.com/acme",
    checked=Checked.REAL,
    addresses={
        rf"jobs\.ashbyhq\.com/{NAME}(?:/embed)?": _FEED,
        r"api\.ashbyhq\.com/posting-api/job-board/[^/?#]+": "",
    },
    job_addresses={rf"jobs\.ashbyhq\.com/{NAME}/.+": _FEED},
    read_list=_read_list,
    recognises_empty=lambda root: "apiVersion" in root,
)
