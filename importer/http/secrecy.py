"""Telling a key from an ordinary value, by its name and by how it looks."""

import re
from enum import IntEnum


class Secrecy(IntEnum):
    # An ordinary value, which is never altered.
    PLAIN = 0
    # Either a key or an id. It is hidden in addresses and errors, but left in listings, whose links need ids.
    DOUBTFUL = 1
    # A key, which is hidden everywhere.
    KEY = 2


_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_KEY_WORD = re.compile(
    r".*(?:token|secret|pass(?:word|wd|code|phrase)|signature|credentials?|session|sess)(?:id)?"
    r"|(?:x?api|app|access|auth|client|feed|licen[cs]e|partner|pass|private|publisher|secret|subscription|user)?key"
    r"|api|auth(?:orization|orisation|entication|code)?|accesscode|bearer|cookie|hmac|jwt|pass|pwd?|sid|sig"
)
# These words name a key only after one of the qualifiers, as in "access_code". "postal_code" is no key.
_WEAK_WORDS = {"code", "hash", "access", "k"}
_KEY_QUALIFIERS = {"access", "api", "app", "auth", "client", "feed", "partner", "secret", "security"}
# After one of these words, even "key" and "token" name a part of a search, as in "sort_key".
_SEARCH_WORD = re.compile(r"category|city|country|department|filter|job|location|next|order|page|search|sort")
_SWITCH = re.compile(r"true|false|yes|no|on|off|json|xml|rss|csv|v?\d{1,2}(?:\.\d+)?", re.IGNORECASE)
# These say whose listings the feed holds, or which one. Its links repeat them, and are no use without them.
_ID_NAME = re.compile(
    r"c?id|(?:x-)?(?:board|company|employer|job|org|organi[sz]ation|site|tenant)(?:[_-]?id)?", re.IGNORECASE
)
_PLAIN_HEADER = re.compile(
    r"accept.*|user-agent|content-type|cache-control|referer|origin|host|from"
    r"|.*-(?:board|company|country|lang|language|locale|region|site|tenant|version|with)(?:-id)?",
    re.IGNORECASE,
)

_FOLDER_OF_KEYS = re.compile(r"(?:api|access|auth)?[_-]?(?:key|token|secret)s?|auth|private", re.IGNORECASE)
_FOLDER_OF_FEEDS = re.compile(r"api|v\d|feeds?|exports?|rss|xml|json", re.IGNORECASE)
_FOLDER_OF_BOARDS = re.compile(r"all|(?:job-?)?boards?|compan(?:y|ies)|employers?|tenants?", re.IGNORECASE)
_FOLDER_OF_JOBS = re.compile(
    r"(?:job|offer|opening|position|posting|role)s?|vacanc(?:y|ies)|[jop]", re.IGNORECASE
)

_UUID = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}", re.IGNORECASE)
_TOKEN = re.compile(r"[\w+/=.~-]{12,}", re.ASCII)
_SLUG = re.compile(r"(?:[a-z]{3,}[-_][a-z]{2,}|[A-Z][a-z]{2,}[-_][A-Z][a-z]+)[-_].*")
_LABELLED_KEY = re.compile(
    r"(?:[a-z]{2}[_-](?:live|test)[_-]|(?:tok|key)[_-](?=.*\d)|(?=.*\d).*(?:secret|token|apikey))", re.I
)
_LONG_HEX = re.compile(r"(?=.*\d)(?=.*[a-f])[\da-f]{16,}", re.IGNORECASE)
_LONG_RUN = re.compile(r"(?=.*\d)(?=.*[a-z]).*[a-z\d]{20}", re.IGNORECASE)
_CHANGE_OF_KIND = re.compile(r"(?<=\d)[A-Za-z]|(?<=[A-Za-z])\d|(?<=[a-z])[A-Z](?![a-z]{2})")


def of_parameter(name: str, value: str) -> Secrecy:
    """For a parameter of a query. Both parts have been unquoted."""
    if not value or _SWITCH.fullmatch(value):
        return Secrecy.PLAIN
    *before, last = _words(name)
    qualifier = before[-1] if before else ""
    if _KEY_WORD.fullmatch(last) and not _SEARCH_WORD.fullmatch(qualifier):
        return Secrecy.KEY
    if last in _WEAK_WORDS and qualifier in _KEY_QUALIFIERS:
        return Secrecy.KEY
    if last in _WEAK_WORDS and not qualifier:
        if len(value) >= 8 and " " not in value and not is_ordinary(value):
            return Secrecy.KEY
        # Many job sites call their search words "k".
        return Secrecy.PLAIN if last == "k" and not re.search(r"\d", value) else Secrecy.DOUBTFUL
    if _UUID.fullmatch(value) or _looks_random(value):
        is_id = _ID_NAME.fullmatch(name) or _SEARCH_WORD.fullmatch(qualifier or last)
        return Secrecy.DOUBTFUL if is_id else Secrecy.KEY
    return Secrecy.DOUBTFUL if _LONG_RUN.match(value) else Secrecy.PLAIN


def of_header(name: str, value: str) -> Secrecy:
    if _PLAIN_HEADER.fullmatch(name.strip()):
        return Secrecy.PLAIN
    # Most headers that a user adds carry a key, whatever they are called.
    return max(of_parameter(name, value), Secrecy.DOUBTFUL)


def of_path_segment(folder: str, value: str, *, ends_the_path: bool) -> Secrecy:
    """For one part of a path, without its file extension. `folder` is the part before it."""
    is_uuid = bool(_UUID.fullmatch(value))
    if _FOLDER_OF_KEYS.fullmatch(folder) and len(value) >= 6 and not value.isalpha():
        return Secrecy.KEY
    if is_uuid and _FOLDER_OF_BOARDS.fullmatch(folder):
        return Secrecy.PLAIN
    if is_uuid:
        # Anywhere else, a UUID is as often the id of a job.
        return Secrecy.KEY if _FOLDER_OF_FEEDS.fullmatch(folder) else Secrecy.DOUBTFUL
    if _looks_random(value):
        is_id = _FOLDER_OF_BOARDS.fullmatch(folder) or (ends_the_path and _FOLDER_OF_JOBS.fullmatch(folder))
        return Secrecy.DOUBTFUL if is_id else Secrecy.KEY
    return Secrecy.DOUBTFUL if _LONG_RUN.match(value) else Secrecy.PLAIN


def is_ordinary(value: str) -> bool:
    """Whether a listing could hold this text by chance, as it could a word or a number."""
    return len(value) < 8 or (len(value) < 16 and (value.isalpha() or value.isdecimal()))


def _words(name: str) -> list[str]:
    words = [word.lower() for word in _WORD.findall(name)] or [""]
    return words[:-1] if len(words) > 1 and words[-1] == "id" else words


def _looks_random(value: str) -> bool:
    """Generated text keeps changing between digits, capitals and small letters, and a name does not."""
    if not _TOKEN.fullmatch(value) or _SLUG.fullmatch(value):
        return False
    if _LABELLED_KEY.match(value) or _LONG_HEX.fullmatch(value):
        return True
    return len(_CHANGE_OF_KIND.findall(value)) >= max(4, len(value) // 8)
