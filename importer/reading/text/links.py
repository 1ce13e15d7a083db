"""Links: how they are resolved, stored and compared."""

import re
from functools import lru_cache
from urllib.parse import quote, urljoin

LINK_LENGTH = 2000

_WEB_ADDRESS = re.compile(r"https?://([^/?#\s]+)([^?#]*)(?:\?([^#]*))?(?:#(.*))?", re.IGNORECASE | re.DOTALL)
_TRACKING = re.compile(
    r"[?&](?:utm_\w*|[gd]clid|[gw]braid|fbclid|msclkid|mc_[ce]id|_hs(?:enc|mi)|_ga|_gl|gh_src"
    r"|lever-(?:source|origin)[^=&]*)(?:[=&#]|$)",
    re.IGNORECASE,
)
_ESCAPED_AMPERSAND = re.compile(r"&(?:amp|#0*38);")
_UNSAFE = re.compile(r'[\x00-\x20\x7f-\x9f"<>\ud800-\udfff]')


def absolute_link(link: str, base_url: str) -> str:
    """The link as an http(s) address, or "" if it is not one."""
    link = _unescaped(link)
    if not link or link.startswith(("https://", "http://")):
        return link
    try:
        link = f"https://{link}" if link.startswith("www.") else urljoin(base_url, link)
    except ValueError:
        return ""
    return link if _WEB_ADDRESS.match(link) else ""


def clean_link(link: str) -> str | None:
    """An absolute link as it is stored. One that is too long is dropped, since a part of it leads nowhere."""
    link = _UNSAFE.sub(lambda found: quote(found[0], errors="ignore") if found[0] >= " " else "", link)
    return link if len(link) <= LINK_LENGTH and _WEB_ADDRESS.match(link) else None


def without_tracking(url: str) -> str:
    if "?" not in url:
        return url
    url = _unescaped(url)
    if not _TRACKING.search(url, url.index("?")):
        return url
    address, hash_sign, fragment = url.partition("#")
    path, _, query = address.partition("?")
    query = _untracked_query(query)
    return path + (query and f"?{query}") + hash_sign + fragment


# A feed puts the same tracking on all of its links.
@lru_cache(maxsize=16)
def _untracked_query(query: str) -> str:
    return "&".join(pair for pair in query.split("&") if not _TRACKING.match(f"&{pair}"))


def canonical_link(url: str) -> str:
    """The form in which links are compared. Text that is not an http(s) address is returned as it is."""
    return canonical_untracked(without_tracking(url))


def canonical_untracked(url: str) -> str:
    """`canonical_link`, for a link that has been through `without_tracking`."""
    parts = _WEB_ADDRESS.match(url)
    if not parts:
        return url
    host, path, query, fragment = parts.groups()
    canonical = host.lower().removesuffix(":443").removesuffix(":80") + path.rstrip("/")
    if query and (query := query.strip("&")):
        canonical += "?" + "&".join(sorted(query.split("&")))
    # Single-page sites tell their listings apart by the fragment.
    return f"{canonical}#{fragment}" if fragment and not fragment.startswith("utm_") else canonical


def _unescaped(url: str) -> str:
    return _ESCAPED_AMPERSAND.sub("&", url) if ";" in url else url
