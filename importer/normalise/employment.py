"""The type of employment, and whether the work is remote."""

import re
from functools import lru_cache

from importer.normalise.workplace import workplace_in_location

_HOURS = {
    "Full-time": r"full ?time|vollzeit|temps plein|tiempo completo|jornada completa|voltijd|heltid|^fte?$",
    "Part-time": r"part ?time|teilzeit|temps partiel|medio tiempo|media jornada|deeltijd|deltid|^pt$"
    r"|working student|werkstudent\w*|minijob",
}
# In order of precedence, and ahead of the hours: a full-time internship is an internship.
_TERMS = {
    "Internship": r"intern(?:ship)?s?|trainee(?:ship)?|apprentice(?:ship)?|praktik\w+|stage|stagiaire|co op",
    "Volunteer": r"volunt(?:eer\w*|ary)|ehrenamt\w*|bénévol\w+",
    "Temporary": r"temp(?:orary)?|fixed term|short term|seasonal|casual|per diem|interim|befristet|cdd",
    "Contract": r"(?<!permanent )(?<!time )contract|contractor|contractual|freelancer?|self employed|b2b",
}
_TYPE_NAMES = {"full time", "part time", "contract", "freelance", "temporary", "internship"}
_PERMANENT = r"permanent|regular|unbefristet|festanstellung|cdi"

_SAYS_REMOTE = {"true", "yes", "y", "1", "x", "remote", "fully", "fully remote", "telecommute"}
_SAYS_NOT_REMOTE = {"false", "no", "n", "0", "none", "hybrid", "on site", "onsite", "office", "in person"}


@lru_cache(maxsize=1024)
def job_type(text: str) -> str:
    """One of JOB_TYPES, from a feed's own words for it."""
    words = _words(text)
    for name, pattern in _TERMS.items():
        if re.search(rf"\b(?:{pattern})\b", words):
            return name
    hours = [(m.start(), name) for name, p in _HOURS.items() if (m := re.search(rf"\b(?:{p})\b", words))]
    if hours:
        return min(hours)[1]
    return "Full-time" if re.search(rf"\b(?:{_PERMANENT})\b", words) else "Other"


def type_and_category(type_text: str | None, category: str | None) -> tuple[str | None, str | None]:
    """The job type and the category, each in its right field."""
    if not type_text:
        return None, category
    kind = job_type(type_text)
    # Some WP Job Manager sites use the two taxonomies the other way round.
    if kind == "Other" and category and _words(category) in _TYPE_NAMES:
        return job_type(category), type_text
    return kind, category


def is_remote(stated: str, terms: str) -> bool | None:
    """What the feed's own field says, else True if the location or the type says so, as in "Remote, Italy"."""
    if stated:
        words = _words(stated[:50])
        if words in _SAYS_REMOTE:
            return True
        if words in _SAYS_NOT_REMOTE or "hybrid" in words:
            return False
    return workplace_in_location(terms) == "remote" or None


@lru_cache(maxsize=1024)
def _words(text: str) -> str:
    """Both "FULL_TIME" and "Full-Time" give "full time". A list keeps its commas."""
    return " ".join(re.findall(r"[^\W_]+|[,/;]", text.lower()))
