"""The workplace that a feed's field, a location or a title names."""

import re
from functools import lru_cache

# "Remote" and "hybrid" also describe things that people work on.
_REMOTE = (
    r"remote(?:ly)?(?! (?:sens|monitor|patient|control|operat(?:ed|or|ions? cent)|access|desktop|site|area|camp|mine"
    r"|communit|location|island|hands|pilot|weapon|deposit|service|lodge|medic\b|learning|start|teams?\b))"
)
_HYBRID = (
    r"h[yií]brid[eoa]?s?(?! (?:cloud|app|mobile|vehicle|electric|power|system|it\b|infra|network|search|bond|seed"
    r"|propulsion|engine\b|integration|operating|microelec|learning|event|or (?:nurse|tech)))"
)
_ONSITE = (
    r"on ?site|in office|in person|office based|vor ort|pr[ée]sentiel|presencial|sur site|stacjonarn[ae]"
)

_TERMS = re.compile(
    r"\b(?:(?P<ruled_out>(?:no|not|non|kein|pas de|temporarily) (?:an? )?(?:remote|hybrid|home ?office"
    r"|t[ée]l[ée]travail)"
    r"|remote (?:no|not \w+)$|(?:remote|home ?office|t[ée]l[ée]travail) (?:work )?(?:möglich|possible|option)\w*)"
    r"|(?P<hybrid>hybrid remote|(?:part(?:ly|ial|ially)?|teilweise|anteilig|semi|[1-9]\d ?%|[1-4] (?:days?"
    r"|tage?|jours?))"
    r" (?:de )?(?:remote|home ?office|t[ée]l[ée]travail|wfh|presencial)|t[ée]l[ée]travail (?:partiel|occasionnel)"
    rf"|{_HYBRID}|hybrydow[ae])"
    rf"|(?P<remote>{_REMOTE}|anywhere|work(?:ing)? (?:from|at) home|wfh|home based|telecommut\w+|homeoffice"
    r"|(?:im|100 ?%) home office|t[ée]l[ée]travail|teletrabajo|remot[oa]|[àa] distance|zdaln(?:ie|a)|på distans)"
    rf"|(?P<onsite>{_ONSITE}))\b"
)
_FIELD_VALUES = {
    **dict.fromkeys(("fully", "full", "distans", "virtual", "home office", "ora remote"), "remote"),
    **dict.fromkeys(("partly", "partial", "partially", "partly remote"), "hybrid"),
    **dict.fromkeys(("office", "office only", "büro"), "onsite"),
}
# A title that has none of these names no workplace, which is far quicker to find out.
_TITLE_CUE = re.compile("remot|brid|site|home|office|wfh|tele|travail|person|senti|senci|vor ort|zdal")
_JOINERS = re.compile(r"(?<=\w)[-_‑](?=\w)")
# In "Hybrid Sales Manager" the word describes the job's duties.
_BEFORE_DUTY = re.compile(
    r"\bhybrid (?!in\b|work|role|position|remote|schedule|or\b|on ?site)(?=[a-z])(?![^(]*\))"
)


@lru_cache(maxsize=512)
def workplace_named(value: str) -> str | None:
    """The value of a field of its own, such as "OnSite", "FULLY_REMOTE" or "Télétravail partiel"."""
    words = _words(value[:100])
    return _FIELD_VALUES.get(words) or _only(_named(words))


@lru_cache(maxsize=8192)
def workplace_in_location(location: str) -> str | None:
    return _only(_named(_words(location)))


@lru_cache(maxsize=4096)
def workplace_in_title(title: str) -> str | None:
    words = title.lower()
    if not _TITLE_CUE.search(words):
        return None
    return _only(_named(_BEFORE_DUTY.sub("", _words(words)).replace("anywhere", "")))


def _words(text: str) -> str:
    return _JOINERS.sub(" ", text.lower().strip()).replace(": ", " ")


def _named(words: str) -> set[str | None]:
    return {found.lastgroup for found in _TERMS.finditer(words)}


def _only(named: set[str | None]) -> str | None:
    """A job that may be done remotely or on site is open to remote workers. "Remote or hybrid" is left unsaid."""
    if "hybrid" in named:
        return None if "remote" in named else "hybrid"
    if "remote" in named:
        return None if "ruled_out" in named else "remote"
    return "onsite" if "onsite" in named else None
