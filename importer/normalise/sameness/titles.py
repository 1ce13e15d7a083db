"""Parts a title into the words that name the role, and what boards add around them."""

import re
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from importer.normalise.places import read_location
from importer.normalise.sameness.companies import company_key
from importer.reading.rules.words import fold

_SHORT_FORMS = {
    "senior": "sr snr", "junior": "jr jnr", "manager": "mgr mngr", "engineer": "eng engr engineering",
    "developer": "dev development", "operation": "ops", "vice president": "vp", "senior vice president": "svp",
    "associate": "assoc", "assistant": "asst", "director": "dir", "executive": "exec", "representative": "rep",
    "administrator": "admin administrative", "technician": "tech technical", "marketing": "mktg",
    "management": "mgmt", "coordinator": "coord", "specialist": "spec", "supervisor": "supv", "account": "acct",
    "software": "sw", "software engineer": "swe", "machine learning": "ml", "quality assurance": "qa",
    "human resource": "hr", "registered nurse": "rn", "site reliability engineer": "sre", "intern": "internship",
    "1": "i", "2": "ii", "3": "iii", "4": "iv", "5": "v", "": "and und et of the for level",
}  # fmt: skip
_IN_FULL = {short: full.split() for full, shorts in _SHORT_FORMS.items() for short in shorts.split()}

# These words say something about the terms of the work. Two titles that state different terms are two jobs.
USUAL_TERMS = frozenset({"full", "fulltime", "permanent", "vollzeit", "cdi"})
_TERMS = USUAL_TERMS | {"part", "parttime", "contract", "temporary", "freelance", "teilzeit", "cdd"}
WORKPLACE_WORDS = frozenset({
    "remote", "remotely", "hybrid", "onsite", "on", "site", "office", "home", "homeoffice", "work", "from", "wfh",
    "fully", "100", "first", "friendly", "only", "based", "optional", "flexible", "or",
})  # fmt: skip
AROUND_PLACES = WORKPLACE_WORDS | {"hq", "headquarter", "area", "greater", "metro", "city"}
# A part of a title that has only such words names no role.
_ASIDE = WORKPLACE_WORDS | _TERMS | {
    "time", "new", "hot", "urgent", "urgently", "hiring", "now", "apply", "today", "immediate", "start", "featured",
    "job", "opening", "vacancy", "position", "role", "wanted", "we", "re", "are", "easy", "inc", "llc", "ltd",
    "gmbh", "all", "gender", "gn",
}  # fmt: skip

# A requisition number, with a label or in one of the shapes that hiring systems give it.
REQUISITION = re.compile(
    r"\b(?:(?:req(?:uisition)?|ref(?:erence)?|kennziffer|referenznummer)\b\.?(?: ?(?:id|number|no|nr|code)\b)?"
    r"|(?:job|posting|vacancy|position) ?(?:id|number|no|code|#))[\s.:#-]{0,6}(?:[a-z]{1,6}[-_]?)?(\d[\d/-]{1,20}\d)"
    r"|\b(?:jr|req|r)[-_]?(\d{4,20})\b",
    re.IGNORECASE,
)
_ADDED = re.compile(
    r"\b[mwfdhx](?: ?[/|] ?[mwfdhx]){1,3}\b|(?<=\w)[:*/]in\b"
    r"|(?:up to )?[$€£] ?\d[\d,.]*k?(?: ?(?:-|–|to) ?[$€£]?\d[\d,.]*k?)?\+?"
    r"(?: ?(?:/|per |an? )(?:hour|hr|h|year|yr|annum|month|day)\b)?"
    r"|^(?:(?:now |we.re |we are )?hiring(?: an?)?|(?:fully )?remote(?! (?:sensing|control))) | (?:remote|job)$",
    re.IGNORECASE,
)
_BETWEEN_PARTS = re.compile(
    r"[()\[\]|,:;!•·@–—]| [-/]+ | (?:at|in|bei|chez|is hiring(?: an?)?) ", re.IGNORECASE
)
_WORD = re.compile(r"[^\W_]+[+#]*")
_LONGEST_PLACE = 3  # In words.


class Title(NamedTuple):
    words: tuple[str, ...]
    terms: frozenset[str]
    # The parts that name a place, or might.
    places: tuple[str, ...]

    @property
    def key(self) -> int:
        """Of the letters in any order, so that "Front End" finds "Frontend". It only finds candidates."""
        return _key_of_letters(self.words)


def read_title(title: str, company: str | None, location: str | None) -> Title:
    words: list[str] = []
    terms: set[str] = set()
    places = []
    employer, located = company_key(company), _words_of_location(location or "")
    for part in _parts(title):
        if part.is_aside:
            terms.update(term.removesuffix("time") for term in _TERMS.intersection(part.words))
        elif located.issuperset(part.words) or (words and _may_name_a_place(part.text)):
            if not _names(employer, part):
                places.append(part.text)
        elif not _names(employer, part):
            words += part.words
    return Title(tuple(words) or words_of(title) or (title,), frozenset(terms), tuple(places))


def words_of(text: str) -> tuple[str, ...]:
    """Without case, accents, short forms or plurals."""
    found: list[str] = []
    for word in _WORD.findall(fold(text)):
        if word in _IN_FULL:
            found += _IN_FULL[word]
        else:
            found.append(word.removesuffix("s") if len(word) > 3 else word)
    return tuple(found)


@lru_cache(maxsize=5_000)
def _key_of_letters(words: tuple[str, ...]) -> int:
    letters = "".join(sorted("".join(words))).encode()
    return int.from_bytes(blake2b(letters, digest_size=8).digest(), signed=True)


class _Part(NamedTuple):
    text: str
    initial: str
    words: tuple[str, ...]
    is_aside: bool


@lru_cache(maxsize=20_000)
def _parts(title: str) -> tuple[_Part, ...]:
    texts = _BETWEEN_PARTS.split(_ADDED.sub(" ", REQUISITION.sub(" ", title)))
    parts = ((text.strip(), words_of(text)) for text in texts)
    return tuple(
        _Part(text, fold(text[:1]), words, _ASIDE.issuperset(words)) for text, words in parts if words
    )


def _names(employer: str | None, part: _Part) -> bool:
    # Most parts are told from the company by their first letter, which spares making a key of them.
    return employer is not None and part.initial in (employer[0], "t") and company_key(part.text) == employer


@lru_cache(maxsize=5_000)
def _words_of_location(location: str) -> frozenset[str]:
    return WORKPLACE_WORDS.union(words_of(location))


@lru_cache(maxsize=20_000)
def _may_name_a_place(text: str) -> bool:
    """ "Austin TX" may. "Austin Payments" has a word that adds nothing to the place, and so names a role."""
    words = text.split()
    if len(words) > _LONGEST_PLACE or not any(place := read_location(text)):
        return False
    return len(words) == 1 or all(
        AROUND_PLACES.issuperset(words_of(word))
        or any(read_location(word))
        or read_location(" ".join(words[:index] + words[index + 1 :])) != place
        for index, word in enumerate(words)
    )
