"""The workplace that a description states plainly. A perk, a hope or a skill that is asked for is no statement."""

import re
from collections.abc import Iterator
from functools import lru_cache

from importer.normalise.prose import Cues, Prose
from importer.normalise.workplace.terms import workplace_in_location

_WORDS = (
    "remot",
    "brid",
    "office",
    "onsite",
    "on site",
    "in person",
    "from home",
    "travail",
    "presencial",
    "büro",
)
_CUES = Cues(*_WORDS)
_MOST_LINES = 30

_KIND = r"(?P<kind>remote(?:ly)?|hybrid|on ?site|in office|in person|office based)"
_JOB = r"(?:role|position|job|opportunity|internship|contract|vacancy)"
_MANNER = r"(?:(?:a|an|fully|entirely|completely|100 ?%|full time|part time|permanent|paid|based|and),? )"
_OFFICE = r"(?:office|on ?site|in person|hq\b|büro|vor ort|bureau|sur site|oficina|kantoor)"
_HOME = r"(?:remote|from home|wfh|home ?office|t[ée]l[ée]travail)"
_DAYS = (
    r"\b(?P<days>[1-5]|one|two|three|four|five|zwei|drei)(?: ?(?:–|to|or|bis|à| ) ?(?:[2-5]|three|four|five))?\+?"
    r" ?(?:x|times|(?:full )?days?|tage?n?|jours?|días|dagen)\b"
)
_A_WEEK = re.compile(
    r"(?:a|per|each|every|/|the|pro|par|por|die|la) ?(?:week|woche|semaine|semana)|x week|weekly"
)
_WEEKDAYS = re.compile(r"\b[2-4] days (?:\([^()]*\) )?(?:in (?:the )?office|on ?site)\W*(?:$|\()")

# Each gives the kind of workplace in its group `kind`.
_STATEMENTS = [
    re.compile(pattern)
    for pattern in (
        rf"#li {_KIND}",
        rf"\b(?:this|the) (?:\w+ ){{0,2}}{_JOB} (?:is|will be|requires (?:working"
        rf"|being)) {_MANNER}*{_KIND}\b(?! f[ri]| of| between)",
        rf"\b(?:(?:is|it.s|for|in|as) an?|this an?|this) {_MANNER}*{_KIND},? (?:[\w,]+ ){{0,2}}{_JOB}\b"
        r"(?!,? (?:that |which )?(?:combin|blend|span|between|bridg|across|mix))",
        rf"(?:^\W*|\b(?:is|are|we.re|work|working|offer|performed) (?:an? )?)(?:fully|100 ?%|completely) {_KIND}\b",
        r"\b(?P<kind>hybrid)(?:es|e)? (?:work(?:ing|place)?\b|schedule|office\b|set ?up|policy|arbeit)",
        rf"\b(?:we|you(?: will|.ll)|must|required to|expected to) (?:work|be working|be based) {_MANNER}*{_KIND}\b",
        rf"^\W*(?:work(?:ing)? )?{_KIND}(?: (?:work|working|{_JOB}))?\W*$",
        r"\b(?:100 ?% (?:en |im )?|full |trabajo |trabalho |modalidad )(?P<kind>t[ée]l[ée]travail|homeoffice|remoto"
        r"|h[ií]brid[oa]|presencial)",
    )
]
_LABELLED = re.compile(
    r"\W*(?:(?:job |work |office |role )?(?:location|type|model|mode|setting|arrangement|policy|style)"
    r"|workplace(?: type)?"
    r"|where|standort|arbeitsort|lieu|modalidad|ubicación)\w? ?: ?(.{1,120})"
)
_DAYS_IN_OFFICE = re.compile(rf"{_DAYS}[^;]{{0,45}}?(?<!home ){_OFFICE}")
_OFFICE_FOR_DAYS = re.compile(rf"(?<!home ){_OFFICE}[^;]{{0,50}}?{_DAYS}")
_DAYS_AT_HOME = re.compile(
    rf"{_DAYS}[^;,]{{0,20}}?{_HOME}|{_HOME}[^;,]{{0,20}}?(?=\b[1-4] (?:days?|tage?|jours?))"
)
_NO_STATEMENT = re.compile(
    r"\b(?:if|unless|not|no|may|might|could|prefer\w*|ideally|option\w*|eligible|open to|encourage\w*|experience\w*"
    r"|comfortable|previous|some|many|most|either|depending|local|near|within \d+|interview\w*|onboarding|lunch\w*"
    r"|meals?|stipend|(?:days?|weeks?|months?|times) (?:a|per|each|every) (?:year|quarter|month)"
    r"|up to \w+ (?:weeks|months)"
    r"|for (?:up to )?\w+ (?:days|weeks|months)|(?:or|and|/) ?(?:fully )?remote|remote(?:ly)?,? ?(?:or|and|/)"
    r"|hybrid or|or hybrid)\b|n.t\b"
)
_SENTENCE_END = re.compile(r"(?<=\w\w)[.!?] |•")
_CLAUSE_END = re.compile(r"(?:[,;]| with) (?!if|unless|or |though|although|but|depending|remote|hybrid)")
_SPELLINGS = {"remote": ("remot", "télétr", "teletr", "homeoffice"), "hybrid": ("hybrid", "híbrid", "hibrid")}


def workplace_in_description(prose: Prose) -> str | None:
    """None unless the statements agree. Days in an office make a job hybrid, whatever else calls it on-site."""
    stated = {workplace for line in _lines(prose) for workplace in _stated_in(line)}
    if stated == {"hybrid", "onsite"}:
        return "hybrid"
    return stated.pop() if len(stated) == 1 else None


def _lines(prose: Prose) -> Iterator[str]:
    end = count = 0
    for position in _CUES.positions(prose.folded):
        if position >= end and count < _MOST_LINES:
            line, _, end = prose.line_at(position)
            count += 1
            yield line


@lru_cache(maxsize=2048)
def _stated_in(line: str) -> frozenset[str]:
    """An employer's adverts share most of their lines, hence the cache."""
    line = line.lower().replace("-", " ").replace("‑", " ")
    if labelled := _LABELLED.match(line):
        value = _SENTENCE_END.split(labelled[1])[0]
        workplace = _by_days(value) or workplace_in_location(value)
        if workplace and (workplace == "remote" or "prefer" not in value):
            return frozenset([workplace])
    sentences = (
        sentence for sentence in _SENTENCE_END.split(line) if any(word in sentence for word in _WORDS)
    )
    return frozenset(workplace for sentence in sentences for workplace in _stated_in_sentence(sentence))


def _stated_in_sentence(sentence: str) -> Iterator[str]:
    if by_days := _by_days(sentence):
        if not _NO_STATEMENT.search(sentence):
            yield by_days
        return
    for pattern in _STATEMENTS:
        if found := pattern.search(sentence):
            # A perk that follows in the same sentence takes nothing from the statement.
            end = _CLAUSE_END.search(sentence, found.end())
            if not _NO_STATEMENT.search(sentence, 0, end.start() if end else len(sentence)):
                yield _kind(found["kind"])


def _by_days(sentence: str) -> str | None:
    if not (_A_WEEK.search(sentence) or _WEEKDAYS.search(sentence)):
        return None
    if found := _DAYS_IN_OFFICE.search(sentence) or _OFFICE_FOR_DAYS.search(sentence):
        return "onsite" if found["days"] in ("5", "five") else "hybrid"
    found = _DAYS_AT_HOME.search(sentence)
    return "hybrid" if found and found["days"] not in ("5", "five") else None


def _kind(words: str) -> str:
    return next((kind for kind, starts in _SPELLINGS.items() if words.startswith(starts)), "onsite")
