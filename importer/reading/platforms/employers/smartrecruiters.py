"""SmartRecruiters' Posting API, whose lists have no descriptions."""

from importer.reading.item import RawListing
from importer.reading.page import joined
from importer.reading.syntax.jsontree import JsonFormat, Node, next_by_offset


def _adapt(item: Node) -> RawListing:
    place, company, posting = item["location"], item["company"].text("identifier"), item.text("id")
    return RawListing(
        id=posting,
        # "ref" leads to the API. The public page is at an address made of these two.
        link=f"https://jobs.smartrecruiters.com/{company}/{posting}" if company and posting else "",
        title=item.text("name"),
        company=item.text("company"),
        location=joined(place.text("city"), place.text("region"), place.text("country").upper()),
        job_type=item.text("typeOfEmployment"),
        category=item.text("department", "function"),
        remote=place.text("remote"),
        posted_date=item.text("releasedDate"),
    )


def _next_url(url: str, root: Node, count: int) -> str | None:
    return next_by_offset(url, root, count, root.text("totalFound"))


FORMAT = JsonFormat(
    "SmartRecruiters JSON",
    items="content",
    item_marks=("name", "releasedDate"),
    envelope_marks=("totalFound",),
    adapt=_adapt,
    is_snapshot=True,
    next_url=_next_url,
)
