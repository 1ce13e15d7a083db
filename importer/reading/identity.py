"""The form of a feed's address that goes into its items' keys.

An item with no id is known by its link, which may be relative to the feed's address. Those keys are stored,
so these rules must never change, or such items would all be taken for new ones. They decide nothing about
what is shown: `importer.http.secrets` does that.
"""

import re
from urllib.parse import unquote_plus

from importer.http.secrets import split_url

_DROPPED_NAME = re.compile(
    r"(?:key|token|secret|pass(?:word|wd|code|phrase)?|pwd?|auth(?:orization|code)?|signature|credentials?"
    r"|session|jwt|hash|hmac|bearer|(?:\b|_)(?:sig|sid|code|k|access))(?:[_-]?(?:id|\d))?$",
    re.IGNORECASE,
)
_KEPT_NAME = re.compile(r"(?:(?:c|job_?)?id|(?:company|employer|org|board|site|tenant)(?:_?id)?)=", re.I)
_RANDOM = re.compile(r"(?=.*\d)(?=.*[a-z])(?:.*[a-z\d]{20}.*|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})", re.I)


def identity_url(url: str) -> str:
    parts = split_url(url)
    path = "/".join("***" if "-" not in s and _RANDOM.fullmatch(s) else s for s in parts["path"].split("/"))
    query = "&".join(pair for pair in parts["query"].split("&") if not _is_dropped(pair))
    return parts["scheme"] + parts["host"] + path + (query and f"?{query}")


def _is_dropped(pair: str) -> bool:
    name, equals, value = pair.partition("=")
    if _KEPT_NAME.match(pair):
        return False
    if not equals:
        return bool(_RANDOM.fullmatch(name))
    return bool(value and (_DROPPED_NAME.search(unquote_plus(name)) or _RANDOM.fullmatch(value)))
