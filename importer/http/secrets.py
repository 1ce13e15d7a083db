"""Keeping the secrets of a feed's address and headers out of everything that is shown or stored."""

import re
from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import quote, unquote, unquote_plus

from importer.http import secrecy
from importer.http.secrecy import Secrecy

MASK = "***"
_SHORTEST_SECRET = 4

# Not urlsplit, which raises on a mistyped address; those hold secrets too.
_URL = re.compile(
    r"(?P<scheme>[^/?#]*//)?(?:(?P<user>[^/?#]*|[^/?#:]*:(?!\d+[/?#])[^@]*)@)?(?P<host>[^/?#]*)"
    r"(?P<path>[^?#]*)(?:\?(?P<query>[^#]*))?(?:#(?P<fragment>.*))?",
    re.DOTALL,
)
_EXTENSION = re.compile(r"(?:\.(?:xml|json|rss|atom|csv|tsv|txt|html?|php|aspx?|gz))+$", re.IGNORECASE)


def redact_url(url: str) -> str:
    """The address as it may be shown, with whatever could be a key masked. A file's path is left as it is."""
    if "://" not in url and "?" not in url and "@" not in url.partition("/")[0]:
        return url
    parts = split_url(url)
    query = "&".join(
        pair.removesuffix(value) + MASK if level else pair
        for pair, value, level in _parameters(parts["query"])
    )
    user = f"{MASK}@" if parts["user"] else ""
    path = _masked_path(parts["path"], Secrecy.DOUBTFUL)
    return parts["scheme"] + user + parts["host"] + path + (query and f"?{query}")


def public_url(url: str) -> str:
    """The address without its password and keys, fit to be a listing's link."""
    parts = split_url(url)
    query = "&".join(pair for pair, _, level in _parameters(parts["query"]) if level < Secrecy.KEY)
    return (
        parts["scheme"] + parts["host"] + _masked_path(parts["path"], Secrecy.KEY) + (query and f"?{query}")
    )


def find_secrets(url: str, headers: Mapping[str, str]) -> tuple[str, ...]:
    """Whatever in a request could be a key, to mask in errors."""
    return _spellings(value for value, level in _values(url, headers) if level)


def find_keys(url: str, headers: Mapping[str, str]) -> tuple[str, ...]:
    """Only what is surely a key, to mask in listings."""
    return _spellings(value for value, level in _values(url, headers) if level == Secrecy.KEY)


def mask_secrets(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, MASK)
    return text


def mask_echoes(text: str, secrets: Iterable[str]) -> str:
    """Mask the keys that a feed repeats in a listing.

    A key that could also be a word or a number is masked only where a link uses it as a key.
    """
    for secret in secrets:
        if secret not in text:
            continue
        if secrecy.is_ordinary(secret):
            text = re.sub(rf"(?<=:){re.escape(secret)}(?=@)|(?<=//){re.escape(secret)}(?=:?@)", MASK, text)
            text = re.sub(rf"(?<![\w-])([\w-]{{1,40}})=({re.escape(secret)})(?!\w)", _masked_if_key, text)
        else:
            text = text.replace(secret, MASK)
    return text


def split_url(url: str) -> dict[str, str]:
    """The scheme, user, host, path, query and fragment of any text."""
    parts = _URL.fullmatch(url)
    assert parts, "every part of the pattern is optional"
    return parts.groupdict("")


def _masked_if_key(parameter: re.Match[str]) -> str:
    name, value = parameter.groups()
    return f"{name}={MASK}" if secrecy.of_parameter(name, value) == Secrecy.KEY else parameter[0]


def _values(url: str, headers: Mapping[str, str]) -> Iterator[tuple[str, Secrecy]]:
    parts = split_url(url)
    name, _, password = parts["user"].partition(":")
    yield password or name, Secrecy.KEY
    for _, value, level in (*_segments(parts["path"]), *_parameters(parts["query"])):
        yield value, level
    for header, value in headers.items():
        # The key of "Bearer abc" is its last word, and that of a cookie follows its name.
        cookies = re.findall(r"=([^;\s]{8,})", value) if header.lower() == "cookie" else []
        for part in (value, value.rpartition(" ")[2], *cookies):
            yield part, secrecy.of_header(header, part)


def _spellings(secrets: Iterable[str]) -> tuple[str, ...]:
    """Each as a server might echo it. The longest come first, since one may contain another."""
    forms = {form for s in secrets for form in (s, unquote(s), quote(s, safe="", errors="replace"))}
    return tuple(sorted((form for form in forms if len(form) >= _SHORTEST_SECRET), key=len, reverse=True))


def _parameters(query: str) -> Iterator[tuple[str, str, Secrecy]]:
    """Each parameter as it is written, its value, and how secret that is."""
    for pair in query.split("&"):
        name, value = pair.split("=", 1) if "=" in pair else ("", pair)
        yield pair, value, secrecy.of_parameter(unquote_plus(name), unquote_plus(value))


def _segments(path: str) -> Iterator[tuple[str, str, Secrecy]]:
    """Each part of a path as it is written, the value in it, and how secret that is."""
    segments = path.split("/")
    for position, (folder, segment) in enumerate(zip(["", *segments], segments, strict=False)):
        if "=" in segment.rstrip("="):
            name, _, value = segment.partition("=")
            yield segment, value, secrecy.of_parameter(name, unquote(value))
        else:
            value = _EXTENSION.sub("", segment)
            ends_the_path = value == segment and not any(segments[position + 1 :])
            yield segment, value, secrecy.of_path_segment(folder, unquote(value), ends_the_path=ends_the_path)


def _masked_path(path: str, least: Secrecy) -> str:
    return "/".join(
        segment.replace(value, MASK) if level >= least else segment
        for segment, value, level in _segments(path)
    )
