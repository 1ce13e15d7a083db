"""Keeps only the tags, attributes and links that are safe to show.

turbohtml does the work, three times as fast as nh3. The lists of what is allowed are nh3's, and the tests check
that the two agree on usual markup.
"""

import re
from collections.abc import Callable
from functools import lru_cache, partial

import nh3

from importer.reading.text.links import absolute_link, clean_link

TAGS = frozenset(nh3.ALLOWED_TAGS)
ATTRIBUTES = {tag: frozenset(names) for tag, names in nh3.ALLOWED_ATTRIBUTES.items()}
ATTRIBUTES_OF_ANY_TAG = frozenset({"lang", "title"})
TAGS_WITHOUT_TEXT = frozenset({"script", "style"})

_SCHEMES = frozenset({"http", "https", "mailto", "tel"})
_LINK_ATTRIBUTES = {"href", "src", "cite"}
_ABSOLUTE = re.compile(r"\s*(?:https?://[^\s/?#]+(?:[/?#]|\s*$)|mailto:|tel:)", re.IGNORECASE)


@lru_cache(maxsize=64)
def sanitiser(base_url: str) -> Callable[[str], str]:
    """A function from markup to safe HTML, whose links are all absolute."""
    # It takes longer to load than many a command takes to run.
    from turbohtml.clean import OnDisallowed, Policy, Sanitizer

    policy = Policy(
        tags=TAGS,
        attributes=ATTRIBUTES | {"*": ATTRIBUTES_OF_ANY_TAG},
        on_disallowed_tag=OnDisallowed.STRIP,
        remove_with_content=TAGS_WITHOUT_TEXT,
        url_schemes=_SCHEMES,
        attribute_filter=partial(_with_absolute_link, base_url),
        set_attributes={"a": {"rel": "noopener noreferrer"}},
    )
    return Sanitizer(policy).sanitize


def _with_absolute_link(base_url: str, tag: str, attribute: str, value: str) -> str | None:
    if attribute not in _LINK_ATTRIBUTES or _ABSOLUTE.match(value):
        return value
    # With no usable base it is dropped, since it would point into the site that shows the listing.
    return clean_link(absolute_link(value.strip(), base_url))
