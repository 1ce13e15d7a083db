"""Ashby's job posting API."""

from importer.reading.item import RawListing
from importer.reading.page import joined
from importer.reading.syntax.jsontree import JsonFormat, Node
from importer.reading.text.description import text_to_html


def _adapt(item: Node) -> RawListing:
    compensation = item["compensation"]
    salaries = (
        part for part in compensation["summaryComponents"] if part.text("compensationType") == "Salary"
    )
    pay = next(salaries, Node(None))
    places = (place.text("location") for place in item["secondaryLocations"])
    return RawListing(
        id=item.text("id"),
        link=item.text("jobUrl", "applyUrl"),
        title=item.text("title"),
        description=item.text("descriptionHtml") or text_to_html(item.text("descriptionPlain")),
        location=joined(item.text("location"), *places, separator="; "),
        job_type=item.text("employmentType"),
        category=item.text("department", "team"),
        salary=compensation.text("scrapeableCompensationSalarySummary", "compensationTierSummary"),
        salary_min=pay.text("minValue"),
        salary_max=pay.text("maxValue"),
        salary_currency=pay.text("currencyCode"),
        salary_period=pay.text("interval"),
        # isRemote is true on hybrid roles too.
        remote=item.text("workplaceType", "isRemote"),
        posted_date=item.text("publishedAt"),
    )


FORMAT = JsonFormat(
    "Ashby JSON",
    items="jobs",
    item_marks=("jobUrl", "isListed"),
    envelope_marks=("apiVersion",),
    adapt=_adapt,
    is_snapshot=True,
    # An unlisted role is meant only for those who were given its link.
    is_listed=lambda item: item["isListed"].value is not False,
)
