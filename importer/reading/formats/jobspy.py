"""The CSV that the JobSpy library writes, with the listings that it gathered from the large job sites."""

import re
from functools import cache
from typing import TYPE_CHECKING

from importer.reading.item import RawListing
from importer.reading.syntax.csvstream import column_key

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

MARKS = frozenset({"site", "job url", "title"})
_COLUMNS = {
    "id": ("id",),
    "link": ("job url",),
    "apply_link": ("job url direct",),
    "title": ("title",),
    "company": ("company",),
    "location": ("location",),
    "posted_date": ("date posted",),
    "job_type": ("job type",),
    "salary_period": ("interval",),
    "salary_min": ("min amount",),
    "salary_max": ("max amount",),
    "salary_currency": ("currency",),
    "remote": ("is remote",),
    "workplace": ("work from home type",),
    "seniority": ("job level",),
    "category": ("job function",),
    "description": ("description",),
    "company_logo": ("company logo", "logo photo url"),
    "tags": ("skills",),
}
# JobSpy's manual saves with a backslash as the escape character, which doubles Markdown's own backslashes.
_DOUBLED_ESCAPE = re.compile(r"\\\\(?=[^\w\s]|_)")
_HTML_BLOCK = re.compile(r"</(?:p|div|li)>|<br\b")
# Rendering is slow, and no real description is as long as this.
_LONGEST_MARKDOWN = 30_000


def fields(header: list[str]) -> dict[str, list[str]]:
    """The column for each field. Older versions write fewer columns."""
    present = set(map(column_key, header))
    return {field: [name] for field, names in _COLUMNS.items() for name in names if name in present}


def adapt(raw: RawListing) -> RawListing:
    description = raw.description
    # Descriptions are Markdown, unless the user asked JobSpy for HTML.
    if description and len(description) <= _LONGEST_MARKDOWN and not _HTML_BLOCK.search(description):
        description = _markdown().render(_DOUBLED_ESCAPE.sub(r"\\", description))
    return raw._replace(
        description=description,
        # "False" says only that JobSpy found no sign of remote work.
        remote="" if raw.remote.lower() == "false" else raw.remote,
    )


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False, "breaks": True}).disable(["code", "reference"])
