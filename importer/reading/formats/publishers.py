"""Where job boards put the fields that RSS and Atom have no element for: in the title or the summary."""

import re
from collections.abc import Callable

from importer.reading.item import RawListing
from importer.reading.syntax.xmltree import Fields
from importer.reading.text.plain import plain_text

Habit = Callable[[RawListing, Fields], RawListing]

# A text of this length is a card of facts. In a whole advert, "Location:" may head a passage of prose.
_LONGEST_CARD = 1000
_LINE_BREAK = re.compile(r"<(?:br|/?p|/?li|/?div|/?tr)\b[^<>]*>|\n", re.IGNORECASE)
_LABELS = {
    "location": "location",
    "salary": "salary",
    "company": "company",
    "employer": "company",
    "job type": "job_type",
    "employment type": "job_type",
    "deadline": "expires_at",
    "application deadline": "expires_at",
    "closing date": "expires_at",
    "apply by": "expires_at",
}
_ANY_LABEL = re.compile(rf"(?:{'|'.join(_LABELS)})(?:</\w+>| )?:", re.IGNORECASE)
_US_DATE = re.compile(r"(0?[1-9]|1[0-2])/(\d\d?)/(?:20)?(\d\d)")
_US_SITE = re.compile(r"https?://[\w.-]+\.(?:gov|mil|us)(?:[/?:]|$)", re.IGNORECASE)
_INSTITUTION_AND_PLACE = re.compile(r"([^<\n]{1,300}) \(((?:[^()<\n]|\([^()]*\)){1,200})\)")
_LEGAL_FORM = re.compile(r"(?:inc|llc|llp|ltd|limited|corp|co|plc|pbc|gmbh|l\.?p|s\.?[al]|b\.?v)\.?", re.I)
_LINKED_PICTURE = re.compile(r"""\s*(?:<a [^<>]*>\s*)?<img [^<>]*?src=["']([^"'<>]+)""")


def habits_of(publisher: str) -> Habit:
    """A function that adds to an item what its board hid in it. `publisher` is the feed's title and address."""
    own = [habit for mark, habit in _BOARDS.items() if re.search(mark, publisher, re.IGNORECASE)]

    def apply(raw: RawListing, fields: Fields) -> RawListing:
        if len(raw.description) <= _LONGEST_CARD:
            raw = _higheredjobs(raw) if "JobCode=" in raw.link else _with_card(raw)
        if raw.company and "@" in raw.title:
            raw = _without_company_in_title(raw)
        for habit in own:
            raw = habit(raw, fields)
        return raw

    return apply


def _with_card(raw: RawListing) -> RawListing:
    """Fills empty fields from a summary's labelled lines, such as "Location: Porto"."""
    if not _ANY_LABEL.search(raw.description):
        return raw
    for line in _LINE_BREAK.split(raw.description):
        label, _, value = (plain_text(line) or "").partition(":")
        field = _LABELS.get(label.strip().lower())
        # An excerpt of an advert can run several labels into one line, or stop in the middle of a value.
        is_whole = len(value) <= 100 and ": " not in value and not value.endswith(("…", "...", "…]"))
        if field and is_whole and not getattr(raw, field):
            raw = raw._replace(**{field: value.strip()})
    return _month_first(raw, Fields(())) if _US_SITE.match(raw.link) else raw


def _without_company_in_title(raw: RawListing) -> RawListing:
    title, _, company = raw.title.rpartition(" @")
    return raw._replace(title=title) if title and company.split() == raw.company.split() else raw


def _higheredjobs(raw: RawListing) -> RawListing:
    """The description is "Institution (City, ST)"."""
    found = _INSTITUTION_AND_PLACE.fullmatch(raw.description)
    return raw._replace(company=found[1], location=found[2]) if found and not raw.company else raw


def _month_first(raw: RawListing, fields: Fields) -> RawListing:
    """An American publisher's 08/09/26 is in August."""
    found = _US_DATE.fullmatch(raw.expires_at)
    return raw._replace(expires_at=f"20{found[3]}-{found[1]:0>2}-{found[2]:0>2}") if found else raw


def _remote_work_only(raw: RawListing, fields: Fields) -> RawListing:
    return raw if raw.remote else raw._replace(remote="true")


def _we_work_remotely(raw: RawListing, fields: Fields) -> RawListing:
    """The title is "Company: Title". The region is where the job is open, which the other places are not."""
    company, _, title = raw.title.partition(": ")
    raw = raw._replace(location=fields["region"] or raw.location, country="")
    return raw._replace(company=company, title=title) if title else raw


def _python_org(raw: RawListing, fields: Fields) -> RawListing:
    """The title is "Title, Company", and the first line of the description is the location."""
    parts = raw.title.split(", ")
    company_at = -2 if _LEGAL_FORM.fullmatch(parts[-1]) else -1
    if parts[:company_at] and not raw.company:
        raw = raw._replace(title=", ".join(parts[:company_at]), company=", ".join(parts[company_at:]))
    place, _, rest = raw.description.partition("\n")
    if rest and "<" not in place and len(place) <= 200:
        raw = raw._replace(location=place.strip(), description=rest)
    return raw


def _logo_first(raw: RawListing, fields: Fields) -> RawListing:
    """The summary starts with the company's logo."""
    found = _LINKED_PICTURE.match(raw.description)
    return raw._replace(company_logo=found[1]) if found and not raw.company_logo else raw


_BOARDS: dict[str, Habit] = {
    r"we ?work ?remotely|jobicy|himalayas\.app|remotive\.(?:com|io)|remote ?ok\b": _remote_work_only,
    r"we ?work ?remotely": _we_work_remotely,
    r"(?<![\w-])python\.org\b": _python_org,
    r"just ?join\.? ?it|we ?work ?remotely": _logo_first,
    r"statejobsny|statejobs\.ny\.gov": _month_first,
}
