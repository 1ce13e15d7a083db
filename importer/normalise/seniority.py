"""The seniority that a feed's field or a title names. A title that names none, or a choice of two, has none."""

import re
from functools import lru_cache
from itertools import pairwise

_TECHNICAL = (
    r"(?:engineer|developer|scientist|designer|architect|researcher|sre|swe|(?:product|program) manager)"
)

# From the highest down. "Senior Director" takes the highest level that it names.
_IN_TITLE = {
    "intern": r"intern(?! (?:program|coordinator|manager|recruit|supervisor))|internship(?! (?:program )?(?:coordinator"
    r"|manager))|co op(?= student|$| \()|praktik(?:um|ant\w*)|pflichtpraktikum|werkstudent\w*|working student|stagiaire"
    r"|^stage(?= [-:]| \()|becari[oa]|pasante|estagi[áa]ri[oa]|estágio|tirocinante|stażyst\w+",
    "executive": r"chief (?:[\w&]+ ){1,4}officer|chief executive|c[etfomi]o|ciso|chro|[se]?vp|(?:vice )?president"
    r"|director|geschäftsführer\w*|direct(?:eur|rice) générale?",
    "lead": rf"lead|team ?lead(?:er)?|techlead|head of|principal(?= \w)|distinguished"
    rf"|staff(?=\+? (?:[\w/&]+ ){{0,3}}{_TECHNICAL})"
    r"|(?:team|abteilungs|gruppen)leiter\w*|teamleitung",
    "senior": r"senior|sénior|sênior|sr|snr|starszy",
    "mid": r"mid level|midlevel|mid ?weight|mid(?= ?[/,)]| (?:to|or) |$)|^mid(?! (?:market|shift|west"
    r"|atlantic|day|cap))"
    r"|intermediate(?! (?:school|care))|medior|semi senior|ssr|pleno|confirmée?",
    "entry": r"junior|júnior|jr|jnr|entry level|new grad(?:uate)?|(?:recent |university )?graduate|early career|trainee"
    r"|apprentice(?:ship)?|berufseinsteiger\w*|absolvent\w*|auszubildende\w*|débutante?|młodszy",
}
_LEVELS = re.compile("|".join(rf"\b(?P<{level}>{pattern})\b" for level, pattern in _IN_TITLE.items()))
# These use a level's word for something else: the people cared for, the boss, a sales lead, a school.
_OTHER_MEANINGS = re.compile(
    r"\b(?:seniors? (?:living|care\w*|cent(?:er|re)|citizens?|housing|home|services|community|communities|high|school"
    r"|companion|meals?|nutrition|market|health|apartments?|secondary)|(?:for|with) seniors?"
    r"|leads? (?:gen\w*|qualif\w+|abatement|paint|development rep\w*|management|response|to cash)|sales leads"
    r"|junior (?:high|school|college|league|tennis|golf|camp|kindergarten)"
    r"|(?:post ?|under)graduate|graduate (?:admissions?|school|studies|medical|education|recruit\w+|faculty"
    r"|program(?:me)?s? (?:coord|manager|dir)\w*)"
    r"|(?:art|creative|funeral|account|activit(?:y|ies)|casting|music|choir|camp|assistant|associate) director"
    r"|(?:assistant|associate|school|vice) principal|principal (?:of|investigator)"
    r"|(?:assistant|ea|pa|secretary|partner|advisor|staff|support) (?:to|for) .*|office of .*|report\w+ to .*"
    r"|(?:ceo|cfo|cto|coo|president|director)(?:.s)? (?:office|assistant|advisory|services))\b"
)
_SEPARATORS = re.compile(r"(?<=\w)[-_‑](?=\w)|\.")
_CHOICE = re.compile(r" ?(?:/|-|–|or|to|oder|ou)? ?")
_FIELD_VALUES = {
    **dict.fromkeys(("student", "student college", "student high school"), "intern"),
    **dict.fromkeys(("entry", "beginner"), "entry"),
    **dict.fromkeys(("middle", "regular"), "mid"),
    **dict.fromkeys(("principal", "staff"), "lead"),
    **dict.fromkeys(("executive", "senior executive", "c level", "c suite"), "executive"),
}


@lru_cache(maxsize=512)
def seniority_named(value: str) -> str | None:
    """The value of a field of its own, such as "ENTRY_LEVEL". "Mid-Senior level" names two, and so none."""
    words = " ".join(re.findall(r"[^\W_]+", value[:100].lower()))
    if words in _FIELD_VALUES:
        return _FIELD_VALUES[words]
    named = {found.lastgroup for found in _LEVELS.finditer(words)}
    return named.pop() if len(named) == 1 else None


@lru_cache(maxsize=4096)
def seniority_in_title(title: str) -> str | None:
    words = " ".join(_SEPARATORS.sub(" ", title.lower()).split())
    if not _LEVELS.search(words):
        return None
    words = _OTHER_MEANINGS.sub("_", words)
    found = list(_LEVELS.finditer(words))
    levels = {match.lastgroup for match in found}
    for one, other in pairwise(found):
        between = words[one.end() : other.start()]
        is_choice = between.strip() or {one.lastgroup, other.lastgroup} <= {"entry", "mid", "senior"}
        if one.lastgroup != other.lastgroup and is_choice and _CHOICE.fullmatch(between):
            return None
    if {"entry", "senior"} <= levels or "(senior)" in words or "(junior)" in words:
        return None
    return next((level for level in _IN_TITLE if level in levels), None)
