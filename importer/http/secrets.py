"""Keeping the secrets of a feed's address and headers out of everything that is shown or stored."""

import re
from collections.abc import Iterable, Mapping
from urllib.parse import quote, unquote, unquote_plus

MASK = "***"
_SHORTEST_SECRET = 4

_SECRET_NAME = re.compile(
    r"(?:key|token|secret|pass(?:word|wd|code|phrase)?|pwd?|auth(?:orization|code)?|signature|credentials?"
    r"|session|jwt|hash|hmac|bearer|(?:\b|_)(?:sig|sid|code|k|access))(?:[_-]?(?:id|\d))?$",
    re.IGNORECASE,
)
# A long run of letters and digits is a key, whatever it is called.
_RANDOM = re.compile(r"(?=.*\d)(?=.*[a-z])(?:.*[a-z\d]{20}.*|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})", re.I)
# Except where it says whose listings these are. The feed's links repeat that, and are no use without it.
_IDENTIFIER = re.compile(r"(?:(?:c|job_?)?id|(?:company|employer|org|board|site|tenant)(?:_?id)?)=", re.I)
_PLAIN_HEADER = re.compile(r"accept.*|user-agent|content-type|cache-control|referer|origin|host", re.I)
# Not urlsplit, which raises on a mistyped address; those hold secrets too.
_URL = re.compile(
    r"(?P<scheme>[^/?#]*//)?(?:(?P<user>[^/?#]*|[^/?#:]*:(?!\d+[/?#])[^@]*)@)?(?P<host>[^/?#]*)"
    r"(?P<path>[^?#]*)(?:\?(?P<query>[^#]*))?(?:#(?P<fragment>.*))?",
    re.DOTALL,
)


def redact_url(url: str) -> str:
    """The address with its password and keys masked. A file's path is returned as it is."""
    if "://" not in url and "?" not in url and "@" not in url.partition("/")[0]:
        return url
    parts = _split(url)
    query = "&".join(_mask_parameter(pair) for pair in parts["query"].split("&"))
    user = f"{MASK}@" if parts["user"] else ""
    return parts["scheme"] + user + parts["host"] + _mask_path(parts["path"]) + (query and f"?{query}")


def public_url(url: str) -> str:
    """The address without its password and keys, fit to be a listing's link."""
    parts = _split(url)
    query = "&".join(pair for pair in parts["query"].split("&") if not _key_value(pair))
    return parts["scheme"] + parts["host"] + _mask_path(parts["path"]) + (query and f"?{query}")


def find_secrets(url: str, headers: Mapping[str, str]) -> tuple[str, ...]:
    """Every secret of a request, in each spelling that a server might echo, longest first."""
    parts = _split(url)
    name, _, password = parts["user"].partition(":")
    found = [password or name, *map(_key_value, parts["query"].split("&"))]
    found += filter(_RANDOM.fullmatch, parts["path"].split("/"))
    for header, value in headers.items():
        if not _PLAIN_HEADER.fullmatch(header):
            found += [value, value.rpartition(" ")[2]]
    spellings = {form for s in found for form in (s, unquote(s), quote(s, safe="", errors="replace"))}
    return tuple(sorted((s for s in spellings if len(s) >= _SHORTEST_SECRET), key=len, reverse=True))


def mask_secrets(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, MASK)
    return text


def mask_echoes(text: str, secrets: Iterable[str]) -> str:
    """Mask the secrets that a feed repeats in its links. Prose that happens to match one is left alone."""
    for secret in secrets:
        if secret in text:
            text = re.sub(rf"(?<=[=:]){re.escape(secret)}(?!\w)", MASK, text)
    return text


def _split(url: str) -> dict[str, str]:
    parts = _URL.fullmatch(url)
    assert parts, "every part of the pattern is optional"
    return parts.groupdict("")


def _secret_value(pair: str) -> str:
    name, equals, value = pair.partition("=")
    value = value if equals else name
    return value if (equals and _SECRET_NAME.search(unquote_plus(name))) or _RANDOM.fullmatch(value) else ""


def _key_value(pair: str) -> str:
    return "" if _IDENTIFIER.match(pair) else _secret_value(pair)


def _mask_parameter(pair: str) -> str:
    secret = _secret_value(pair)
    return pair.removesuffix(secret) + MASK if secret else pair


def _mask_path(path: str) -> str:
    # Words joined by hyphens are a page's name, and a bare UUID is usually a listing's id.
    return "/".join(MASK if "-" not in part and _RANDOM.fullmatch(part) else part for part in path.split("/"))
