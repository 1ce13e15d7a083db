"""The XML that employers publish for Indeed and for LinkedIn, which differ only in their field names."""

from itertools import starmap

from importer.reading.document import Document
from importer.reading.item import RawListing
from importer.reading.page import Page, joined
from importer.reading.syntax.xmlstream import records
from importer.reading.syntax.xmltree import Element, Fields, children, local_name


def read(document: Document, root: Element) -> Page | None:
    first = next(root.iterdescendants("{*}job"), None)
    names = set() if first is None else {local_name(child.tag).lower() for child in first}
    # A <source> of records with another name is some other format, not an empty feed.
    is_source = local_name(root.tag) == "source" and ("title" in names or not any(map(len, root)))
    if not is_source and not names & {"referencenumber", "partnerjobid"}:
        return None
    name = "LinkedIn XML" if "partnerjobid" in names else "Indeed XML"
    listings = starmap(_adapt, records(document, "job"))
    return Page(document, name, listings, is_snapshot=True, home_url=Fields(root)["publisherurl"])


def _adapt(element: Element, fields: Fields) -> RawListing:
    raw = RawListing(
        id=fields.first("referencenumber", "partnerjobid", "id"),
        link=fields.first("url", "applyurl", "link"),
        title=fields["title"],
        description=fields["description"],
        company=fields["company"],
        location=fields["location"] or joined(fields["city"], fields["state"], fields["country"]),
        job_type=fields["jobtype"],
        category=fields.first("category", "jobfunctions"),
        salary=fields["salary"],
        remote=fields.first("remotetype", "workplacetypes", "isremote"),
        posted_date=fields.first("date", "listdate", "dateposted"),
        expires_at=fields["expirationdate"],
    )
    return _with_linkedin_salary(raw, element) if "salaries" in fields else raw


def _with_linkedin_salary(raw: RawListing, element: Element) -> RawListing:
    for salary in children(element, "salaries", "salary"):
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
