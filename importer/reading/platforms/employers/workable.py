"""Workable's public widget API, and the account's own API at /spi/v3/jobs, which is paged and holds drafts."""

from importer.reading.document import Document
from importer.reading.item import RawListing
from importer.reading.page import Evidence, Page, joined
from importer.reading.platforms.addresses import (
    NAME,
    SUBDOMAIN,
    origin,
    path,
    query,
    with_defaults,
    with_parameters,
)
from importer.reading.platforms.declaration import Checked, ListPage, Platform, Rate
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.lists import merged, partial_address, rows_of
from importer.reading.platforms.recognition import page_of
from importer.reading.platforms.values import PayRange, one_country, places, spanned
from importer.reading.syntax.jsontree import Node
from importer.reading.text.description import section

_FEED = "https://apply.workable.com/api/v1/widget/accounts/{name}?details=true"


def read(document: Document, root: Node) -> Page | None:
    return page_of(PLATFORM, Answer.parsed(document, json=root))


def _first_request(address: str) -> Request:
    if "/spi/v3/" in path(address):
        return Request(with_defaults(address, limit=100, include_fields="description,requirements,benefits"))
    return Request(address)


def _read_list(answer: Answer) -> ListPage | None:
    company = answer.json.text("name")
    rows = rows_of(answer.json["jobs"], ("shortcode",), lambda item: _adapt(item, company))
    if rows is None:
        return None
    skips = partial_address(answer.address, "since_id", "max_id", "created_after", "updated_after")
    return ListPage(merged(rows), _next_request(answer), Evidence(skips=skips))


def _next_request(answer: Answer) -> Request | None:
    link, url = answer.json["paging"].text("next"), answer.request.url
    if not link:
        return None
    # The link names www.workable.com, where the feed's token would not be sent, so only its query is used.
    page = origin(link) + path(link) if origin(link) == origin(url) else url.partition("?")[0]
    return answer.again(with_parameters(page, **dict(query(url) + query(link))))


def _adapt(item: Node, company: str) -> RawListing:
    sites = [site for site in item["locations"] if site["hidden"].value is not True]
    main, pay = item["location"] if item["location"].names() else item, item["salary"]
    parts = (section(heading, item.text(heading.lower())) for heading in ("Requirements", "Benefits"))
    return RawListing(
        id=item.text("shortcode"),
        link=item.text("url", "shortlink", "application_url"),
        apply_link=item.text("application_url"),
        title=item.text("title"),
        description=item.text("full_description") or item.text("description") + "".join(parts),
        company=company,
        location=places(map(_place, sites)) or _place(main),
        country=one_country(site.text("countryCode", "country_code", "country") for site in sites or [main]),
        postal_code=main.text("zip_code"),
        job_type=item.text("employment_type"),
        category=item.text("department", "function"),
        seniority=item.text("experience"),
        remote=item.text("workplace_type", "telecommuting") or main.text("workplace_type", "telecommuting"),
        workplace=item.text("workplace_type") or main.text("workplace_type"),
        posted_date=item.text("published_on", "created_at"),
        unlisted=_why_unlisted(item),
        **spanned(
            [PayRange(pay.text("salary_from"), pay.text("salary_to"), pay.text("salary_currency").upper())]
        ),
    )


def _why_unlisted(item: Node) -> str:
    # In the widget API, "state" is a part of a country.
    if item.text("state") in ("draft", "closed", "archived"):
        return f"The job is not published: its state is {item.text('state')}."
    return "The job is confidential." if item["confidential"].value is True else ""


def _place(site: Node) -> str:
    region = site.text("region", "subregion", "state")
    return joined(
        site.text("city"), "" if region == "published" else region, site.text("country", "country_name")
    )


PLATFORM: Platform = Platform(
    name="workable",
    title="Workable",
    shown_as="Workable JSON",
    example="https://apply.workable.com/acme",
    checked=Checked.REAL,
    addresses={
        rf"apply\.workable\.com/{NAME}": _FEED,
        rf"{SUBDOMAIN}\.workable\.com": _FEED,
        r"(?:apply|www)\.workable\.com/api/(?:v1/widget/)?accounts/[^/?#]+": "",
        r"[\w-]+\.workable\.com/spi/v3/(?:accounts/[^/?#]+/)?jobs": "",
    },
    job_addresses={
        rf"apply\.workable\.com/{NAME}/j/.+": _FEED,
        rf"{SUBDOMAIN}\.workable\.com/(?:j|jobs)/.+": _FEED,
    },
    first_request=_first_request,
    read_list=_read_list,
    recognises_empty=lambda root: "name" in root or "paging" in root,
    rate=Rate(8, 40, shared=True),
    advice={401: 'The account\'s API needs its token, as the header "Authorization: Bearer TOKEN".'},
    remark="`/spi/v3/jobs` is read too, with the account's token, and its unpublished jobs are left out.",
)
