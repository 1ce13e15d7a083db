"""Lever's Postings API."""

from importer.reading.item import RawListing
from importer.reading.page import joined
from importer.reading.syntax.jsontree import JsonFormat, Node
from importer.reading.text.description import section


def _adapt(item: Node) -> RawListing:
    categories, pay = item["categories"], item["salaryRange"]
    lists = (section(part.text("text"), f"<ul>{part.text('content')}</ul>") for part in item["lists"])
    closing = (section("", item.text(name, f"{name}Plain")) for name in ("salaryDescription", "additional"))
    return RawListing(
        id=item.text("id"),
        link=item.text("hostedUrl", "applyUrl"),
        title=item.text("text"),
        description="".join([section("", item.text("description", "descriptionPlain")), *lists, *closing]),
        location=joined(categories.text("location"), *map(str, categories["allLocations"]), separator="; "),
        job_type=categories.text("commitment"),
        category=categories.text("department", "team"),
        salary_min=pay.text("min"),
        salary_max=pay.text("max"),
        salary_currency=pay.text("currency"),
        salary_period=pay.text("interval"),
        remote=item.text("workplaceType"),
        posted_date=item.text("createdAt"),
    )


FORMAT = JsonFormat(
    "Lever JSON", items=None, item_marks=("hostedUrl", "text"), adapt=_adapt, is_snapshot=True
)
