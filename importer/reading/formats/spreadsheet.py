"""CSV that needs no mapping: JobSpy's, and any with ordinary headers such as "Job Title" and "Company"."""

import re
from dataclasses import replace

from importer.errors import FeedError
from importer.reading.document import Document
from importer.reading.formats import custom, jobspy
from importer.reading.mapping import FeedMapping
from importer.reading.mapping.names import MAPPED_FIELDS
from importer.reading.mapping.proposal import propose_fields
from importer.reading.page import Page
from importer.reading.raw import RawListing
from importer.reading.syntax.csvstream import Header, column_key, find_header

PLAIN_CSV = FeedMapping("csv", "", {}, {}, is_snapshot=False, next_page=None, date_format=None, encoding=None)
# Books and people have titles too, so one of these must stand beside the title.
_SIGNS_OF_A_JOB = {"company", "link", "location", "description"}
_MOST_COLUMNS = 500
# A server's warning, a comment or a Markdown fence makes XML or JSON look like a table.
_LINES_BEFORE_A_FEED = re.compile(r"""\s*+((?:.*+\n){1,5}?)(?:<\?xml|<rss|\[?\s*+\{\s*+")""")


def read(document: Document, settings: FeedMapping | None = None) -> Page | None:
    """`settings` is a mapping that names no fields, but may name an encoding or a date format, say."""
    names = likely_header(document).names
    is_jobspy = jobspy.MARKS.issubset(map(column_key, names))
    fields = jobspy.fields(names) if is_jobspy else _ordinary_fields(names)
    if "title" not in fields or not fields.keys() & _SIGNS_OF_A_JOB:
        if stray := _LINES_BEFORE_A_FEED.match(document.head):
            raise FeedError(
                f'The feed has text before its XML or JSON ("{stray[1].strip():.80}"): remove that.'
            )
        return None
    page = custom.read(document, replace(settings or PLAIN_CSV, fields=fields))
    if is_jobspy:
        return replace(page, format_name="JobSpy CSV", listings=map(jobspy.adapt, page.listings))
    return replace(page, format_name="CSV", listings=map(_unless_stray, page.listings))


def likely_header(document: Document) -> Header:
    """The row whose cells look most like the names of a job's fields."""
    return find_header(document, lambda names: len(_ordinary_fields(names)))


def _unless_stray(raw: RawListing) -> RawListing:
    """A row of totals, or a remark under the table, has a first cell but is no job."""
    if raw.fault or not raw.title or raw.id or any(getattr(raw, name) for name in _SIGNS_OF_A_JOB):
        return raw
    return raw._replace(fault="The row has no id, company, link, location or description.")


def _ordinary_fields(names: list[str]) -> dict[str, list[str]]:
    proposed = propose_fields([name for name in names[:_MOST_COLUMNS] if len(name) <= 100], guess_title=False)
    return {
        MAPPED_FIELDS[field]: [paths] if isinstance(paths, str) else paths
        for field, paths in proposed.items()
    }
