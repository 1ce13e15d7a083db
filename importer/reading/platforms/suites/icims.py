"""iCIMS' own career portals: search pages counted from 0, and a page with JSON-LD for each job."""

import re

from importer.reading.item import RawListing
from importer.reading.page import Evidence
from importer.reading.platforms.addresses import endpoint, is_on, origin, parameter, path, with_parameters
from importer.reading.platforms.declaration import Checked, Entry, ListPage, Platform, with_detail
from importer.reading.platforms.exchange import Answer, Request
from importer.reading.platforms.labels import read_labelled
from importer.reading.platforms.lists import number
from importer.reading.platforms.pages import counts, job_posting, with_class, words
from importer.reading.syntax.xmltree import Element

_HOST = r"(?!(?:www|cdn\d*|api|images|login|community|developer)\.)(?P<name>[\w-]+)\.icims\.com"
_JOB = re.compile(r"/jobs/(\d+)/(?:[^/]+/)?job$")


def _first_request(address: str) -> Request:
    # Without in_iframe, the answer is the employer's own page around an empty frame.
    return Request.page(with_parameters(endpoint(address, "/jobs/search"), ss=1, pr=0, in_iframe=1))


def _read_list(answer: Answer) -> ListPage | None:
    page = answer.html
    rows = [row for table in with_class(page, "iCIMS_JobsTable") for row in with_class(table, "row")]
    entries = [entry for row in rows if (entry := _entry(row, answer.address))]
    # A page that links to jobs in a layout that is not known must not pass for an empty board.
    has_links = any(_JOB.search(path(anchor.get("href", ""))) for anchor in page.iter("a"))
    is_empty = with_class(page, "iCIMS_ListingsPage") and not has_links
    if with_class(page, "iCIMS_JobContent") or not (entries or is_empty):
        return None
    # Each of these says "Page 1 of 3" in the portal's language.
    labels = with_class(page, "iCIMS_SubHeader_Jobs") + with_class(page, "iCIMS_PagingBatch")
    stated = [count for label in labels for count in counts(words(label))]
    following = (number(parameter(answer.request.url, "pr")) or 0) + 1
    has_more = following < max(stated, default=0) or page.find(".//link[@rel='next']") is not None
    if following > 1 and not entries:
        return ListPage(
            evidence=Evidence(gap="A page of the list has no jobs, though an earlier one promised more.")
        )
    return ListPage(
        entries, answer.again(with_parameters(answer.request.url, pr=following)) if has_more else None
    )


def _entry(row: Element, address: str) -> Entry | None:
    for anchor in row.iter("a"):
        link = anchor.get("href", "").partition("?")[0]
        if found := _JOB.search(link):
            break
    else:
        return None
    listing = _shown(row)._replace(
        id=found[1],
        link=link,
        title=words(anchor.find(".//h3"), anchor.find(".//h2"), anchor),
        description=words(*with_class(row, "description")),
    )
    # One portal may list the jobs of an employer's other portals.
    host = origin(link) if is_on(link, "icims.com") and is_on(address, "icims.com") else origin(address)
    return Entry(listing, Request.page(f"{host}{path(link)}?in_iframe=1") if address else None)


def _shown(element: Element) -> RawListing:
    """What the labelled values beside a job's title say."""
    labels = [*element.iter("dt"), *with_class(element, "field-label")]
    pairs = ((label, label.getnext()) for label in labels)
    # A date reads "3 days ago", and has the day itself in its title.
    return read_labelled(
        (words(label), value.get("title") or words(value)) for label, value in pairs if value is not None
    )


def _read_detail(answer: Answer) -> RawListing | None:
    if not (posting := job_posting(answer)):
        return None
    found = _JOB.search(path(posting.link))
    listing = with_detail(
        _shown(next(iter(with_class(answer.html, "iCIMS_JobContent")), answer.html)), posting
    )
    return listing._replace(
        id=found[1] if found else posting.id,
        # Some portals put the whole range where the currency belongs.
        salary_currency=posting.salary_currency if len(posting.salary_currency) == 3 else "",
    )


PLATFORM = Platform(
    name="icims",
    title="iCIMS",
    example="https://careers-acme.icims.com/jobs/search",
    checked=Checked.REAL,
    addresses={rf"{_HOST}(?:/jobs(?:/search|/intro)?)?": ""},
    job_addresses={rf"{_HOST}/jobs/\d+/.+": "https://{name}.icims.com/jobs/search"},
    first_request=_first_request,
    read_list=_read_list,
    read_detail=_read_detail,
)
