"""The parts of an address that declarations match and build on."""

import re
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

from importer.errors import FeedError

NAME = r"(?P<name>[\w.%-]+)"
SUBDOMAIN = r"(?!(?:www|app|api|apply|jobs|support|help)\.)(?P<name>[\w-]+)"
LANGUAGE = r"(?:/[a-z]{2}(?:-[a-z]{2})?)?"


def origin(address: str) -> str:
    """The scheme, host and port, without a user or a password. A saved file has none."""
    found = re.match(r"(https?://)(?:[^/?#]*@)?([^/?#]+)", address.strip(), re.IGNORECASE)
    return found[1] + found[2] if found else ""


def path(address: str) -> str:
    return re.sub(r"^(?:\w+://[^/?#]*)?|[?#].*", "", address.strip()).rstrip("/")


def is_on(address: str, *domains: str) -> bool:
    """Whether the host is one of these domains, or is below one."""
    host = "." + origin(address).partition("//")[2].partition(":")[0].lower()
    return host.endswith(tuple(f".{domain}" for domain in domains))


def query(address: str) -> list[tuple[str, str]]:
    return parse_qsl(address.strip().partition("#")[0].partition("?")[2], keep_blank_values=True)


def parameter(address: str, name: str) -> str:
    return next((value for key, value in query(address) if key.lower() == name.lower()), "")


def with_parameters(address: str, **values: object) -> str:
    """The address with these parameters in place of its own. None removes one."""
    pairs = [*(pair for pair in query(address) if pair[0] not in values), *values.items()]
    text = urlencode([pair for pair in pairs if pair[1] is not None], errors="replace")
    return re.split(r"[?#]", address.strip())[0] + (f"?{text}" if text else "")


def with_defaults(address: str, **values: object) -> str:
    """The address with those of these parameters that it does not have yet."""
    missing = {name: value for name, value in values.items() if not parameter(address, name)}
    return with_parameters(address, **missing) if missing else address


def endpoint(address: str, ending: str, to: str = "") -> str:
    """The address of a platform's list on this host: at the path `to`, which is `ending` unless it is given.

    An address that has that ending already, or that names a file, is the list's own.
    """
    if path(address).lower().endswith((ending.lower().rstrip("/"), ".json", ".xml", ".rss", ".atom")):
        return address
    return with_parameters(origin(address) + (to or ending), **dict(query(address)))


def first_segment(address: str) -> str:
    """The board's name, where it opens the path or follows a language."""
    found = re.match(r"(?:/[a-z]{2}-[A-Z]{2})?/([^/]+)", path(address))
    return found[1] if found else ""


def on_site(address: str, link: str) -> str:
    """A link of a page as an absolute address, or "" if it is not a web address."""
    try:
        absolute = urljoin(origin(address) + path(address), link.strip()) if link.strip() else ""
        return absolute if urlsplit(absolute).scheme in ("http", "https") else ""
    except ValueError:
        return ""


def incomplete_address(lacks: str, example: str) -> FeedError:
    return FeedError(f"The address does not name {lacks}. It should look like {example}.")
