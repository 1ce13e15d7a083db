"""A channel's links: tracking parameters, the pages of its own site, and the credit to a source."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from urllib.parse import parse_qsl, quote, unquote_plus

from django.utils.encoding import iri_to_uri
from django.utils.text import slugify

from importer.reading.text.links import LINK_LENGTH

PLACEHOLDER = re.compile(r"\{(id|slug)\}")
LONGEST_SLUG = 80

_SITE = re.compile(r"(https?://)(?:[^/?#]*@)?([^/?#]+)", re.IGNORECASE)
_encoded = lru_cache(maxsize=256)(lambda text: quote(text, safe=""))


@lru_cache(maxsize=64)
def _as_uri(template: str) -> str:
    return re.sub("%7B(id|slug)%7D", r"{\1}", iri_to_uri(template))


def read_tracking(texts: Iterable[str]) -> dict[str, str]:
    """Each text is NAME=VALUE, or several such as they stand in an address. Raises ValueError."""
    parameters: dict[str, str] = {}
    for text in filter(None, map(str.strip, texts)):
        for name, value in parse_qsl(text.removeprefix("?"), keep_blank_values=True):
            if parameters.setdefault(name.strip(), value.strip()) != value.strip():
                raise ValueError(f"The tracking parameter {name.strip()!r} has two values.")
    return parameters


def tracked(link: str | None, parameters: Mapping[str, str]) -> str | None:
    """A parameter that the link has already is left as it is, since it may name the job or earn a fee."""
    if not (link and parameters):
        return link
    address, hash_sign, fragment = link.partition("#")
    path, _, query = address.partition("?")
    taken = {unquote_plus(pair.partition("=")[0]) for pair in query.split("&")} if query else ()
    added = [
        f"{_encoded(name)}={_encoded(parameters[name])}" for name in sorted(parameters) if name not in taken
    ]
    longer = f"{path}?{'&'.join(filter(None, [query.rstrip('&'), *added]))}{hash_sign}{fragment}"
    return longer if added and len(longer) <= LINK_LENGTH else link


def page_address(template: str, listing_id: str, title: str) -> str | None:
    """The listing's page on the site that the channel fills."""
    template = _as_uri(template)
    if "{slug}" in template:
        template = template.replace("{slug}", slugify(title)[:LONGEST_SLUG].strip("-") or "job")
    return template.replace("{id}", listing_id) or None


def site_of(link: str | None) -> str | None:
    """The home page of the site that a link leads to."""
    found = _SITE.match(link or "")
    return f"{found[1]}{found[2]}/".lower() if found else None
