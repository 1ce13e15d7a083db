"""The XML that employers publish for Indeed and LinkedIn, and Appcast's paid feeds. Only their names differ."""

from collections.abc import Iterator

from importer.reading.document import Document
from importer.reading.formats.elements import ElementNames
from importer.reading.item import RawListing
from importer.reading.page import Evidence, Page
from importer.reading.syntax.xmlstream import records
from importer.reading.syntax.xmltree import Element, Fields, children, inner_text, local_name
from importer.reading.text.joining import joined

# Each dialect is known by the name of its id.
_DIALECTS = {"partnerjobid": "LinkedIn XML", "referencenumber": "Indeed XML", "job_reference": "Appcast XML"}
_NAMES = ElementNames(
    id=("referencenumber", "partnerjobid", "id", "job_reference"),
    link=("url", "applyurl", "link"),
    apply_link=("applyurl", "apply_url"),
    title=("title",),
    description=("description", "body"),
    company=("company",),
    company_logo=("companylogo", "company_logo", "logo"),
    location=("location",),
    country=("country",),
    postal_code=("postalcode", "zip", "postal_code", "postcode"),
    job_type=("jobtype", "job_type"),
    category=("category", "jobfunctions"),
    tags=("skills", "keywords", "tags"),
    salary=("salary",),
    remote=("remotetype", "workplacetypes", "isremote", "remote"),
    workplace=("remotetype", "workplacetypes"),
    seniority=("experiencelevel",),
    cpc=("cpc",),
    cpa=("cpa",),
    posted_date=("date", "listdate", "dateposted", "posted_at"),
    expires_at=("expirationdate", "expiration_date", "expires_at"),
)
# Indeed takes any reason code as a request to hide the job. Some publishers write a "no" in its place.
_NOT_HIDDEN = {"false", "no", "n", "0", "none", "null"}


def read(document: Document, root: Element) -> Page | None:
    first = next(root.iterdescendants("{*}job"), None)
    names = set() if first is None else {local_name(child.tag).lower() for child in first}
    # A <source> of records with another name is some other format, not an empty feed.
    is_source = local_name(root.tag) == "source" and ("title" in names or not any(map(len, root)))
    if (
        not is_source
        and not names & {"referencenumber", "partnerjobid"}
        and not names >= {"job_reference", "body"}
    ):
        return None
    name = next((name for mark, name in _DIALECTS.items() if mark in names), "Indeed XML")
    evidence = Evidence(_stated_total(root))
    home = Fields(child for child in root if not len(child))["publisherurl"]
    return Page(
        document, name, _listings(document, evidence), is_snapshot=True, home_url=home, evidence=evidence
    )


def _listings(document: Document, evidence: Evidence) -> Iterator[RawListing]:
    root = None
    for job, fields in records(document, "job"):
        if root is None:
            root = job.getroottree().getroot()
        yield _adapt(job, fields)
    # Appcast counts its jobs after the last of them.
    if root is not None and evidence.total is None:
        evidence.total = _stated_total(root)


def _stated_total(root: Element) -> int | None:
    count = Fields(child for child in root if not len(child))["jobs_count"]
    return int(count) if count.isdecimal() and len(count) < 12 else None


def _adapt(job: Element, fields: Fields) -> RawListing:
    if "location" not in fields:
        fields["location"] = joined(fields["city"], fields["state"], fields["country"])
    if "alternatelocations" in fields:
        others = map(inner_text, children(job, "alternatelocations", "alternatelocation"))
        fields["location"] = joined(fields["location"], *others, separator="; ")
    raw = _NAMES.read(fields)
    if (reason := fields["hide_from_indeed_search"]) and reason.lower() not in _NOT_HIDDEN:
        raw = raw._replace(unlisted=f"The publisher hides it from search ({reason:.40}).")
    return _with_linkedin_salary(raw, job) if "salaries" in fields else raw


def _with_linkedin_salary(raw: RawListing, job: Element) -> RawListing:
    for salary in children(job, "salaries", "salary"):
        terms = Fields(salary)
        if terms["type"].upper() in ("", "BASE_SALARY"):
            low, high = (Fields(next(children(salary, end), salary)) for end in ("lowend", "highend"))
            return raw._replace(
                salary_min=low["amount"],
                salary_max=high["amount"],
                salary_currency=low["currencycode"] or high["currencycode"],
                salary_period=terms["period"],
            )
    return raw
