"""Remote OK's JSON API."""

from importer.reading.document import Document
from importer.reading.item import RawListing
from importer.reading.page import Page
from importer.reading.syntax.jsontree import Node, adapt_each


def read(document: Document, root: Node) -> Page | None:
    first = root.first()
    if not isinstance(root.value, list) or not (
        "legal" in first or ("position" in first and "epoch" in first)
    ):
        return None
    # The first element is a legal notice.
    return Page(
        document, "Remote OK JSON", adapt_each((item for item in root if "legal" not in item), _adapt)
    )


def _adapt(item: Node) -> RawListing:
    return RawListing(
        id=item.text("id"),
        link=item.text("url", "apply_url"),
        title=item.text("position"),
        description=item.text("description"),
        company=item.text("company"),
        location=item.text("location"),
        category=item.text("tags"),
        salary_min=item.text("salary_min"),
        salary_max=item.text("salary_max"),
        remote="true",
        posted_date=item.text("date", "epoch"),
    )
