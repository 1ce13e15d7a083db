"""Remotive's JSON API."""

from importer.reading.item import RawListing
from importer.reading.syntax.jsontree import JsonFormat, Node


def _adapt(item: Node) -> RawListing:
    return RawListing(
        id=item.text("id"),
        link=item.text("url"),
        title=item.text("title"),
        description=item.text("description"),
        company=item.text("company_name"),
        location=item.text("candidate_required_location"),
        job_type=item.text("job_type"),
        category=item.text("category"),
        salary=item.text("salary"),
        remote="true",
        posted_date=item.text("publication_date"),
    )


FORMAT = JsonFormat(
    "Remotive JSON",
    items="jobs",
    item_marks=("candidate_required_location",),
    envelope_marks=("job-count", "0-legal-notice"),
    adapt=_adapt,
    is_snapshot=False,
)
