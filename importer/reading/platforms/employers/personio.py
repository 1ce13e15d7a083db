"""Personio's XML."""

import re

from importer.reading.document import Document
from importer.reading.item import RawListing
from importer.reading.page import Page, joined
from importer.reading.syntax.xmlstream import stream
from importer.reading.syntax.xmltree import Element, Fields, children, inner_text, local_name
from importer.reading.text.description import section

_BOARD = re.compile(r"https?://[\w-]+\.jobs\.personio\.\w+/")


def read(document: Document, root: Element) -> Page | None:
    if local_name(root.tag) != "workzag-jobs":
        return None
    # The feed has no links, but the board that serves it has a page for each position.
    board = _BOARD.match(document.url)
    listings = (_adapt(position, board[0] if board else "") for position in stream(document, "position"))
    return Page(document, "Personio XML", listings, is_snapshot=True)


def _adapt(position: Element, board: str) -> RawListing:
    fields = Fields(position)
    sections = map(Fields, children(position, "jobdescriptions", "jobdescription"))
    offices = map(inner_text, children(position, "additionaloffices", "office"))
    salary = Fields(next(children(position, "salaryinformation"), ()))
    return RawListing(
        id=fields["id"],
        link=f"{board}job/{fields['id']}" if board and fields["id"] else "",
        title=fields["name"],
        description="".join(section(part["name"], part["value"]) for part in sections),
        company=fields["subcompany"],
        location=joined(fields["office"], *offices, separator="; "),
        job_type=joined(fields["employmenttype"], fields["schedule"].replace("full-or-", "full-time/")),
        category=fields.first("department", "recruitingcategory"),
        salary_min=salary["min"],
        salary_max=salary["max"],
        salary_currency=salary["currencycode"],
        salary_period=salary["type"],
        posted_date=fields["createdat"],
    )
