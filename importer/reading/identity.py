"""Makes a page's items, so that how secrets are masked has no effect on their keys.

An item with no id is known by its link, which may be relative to the feed's address. Those keys are stored,
so the rules of `identity_url` must never change, or such items would all be taken for new ones. They decide
nothing about what is shown: `importer.http.secrets` does that.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import unquote_plus

from importer.http.secrets import mask_echoes, public_url, split_url
from importer.reading.item import Context, Item, RawListing
from importer.reading.page import THIS_PAGE, Page
from importer.reading.text.links import absolute_link

_DROPPED_NAME = re.compile(
    r"(?:key|token|secret|pass(?:word|wd|code|phrase)?|pwd?|auth(?:orization|code)?|signature|credentials?"
    r"|session|jwt|hash|hmac|bearer|(?:\b|_)(?:sig|sid|code|k|access))(?:[_-]?(?:id|\d))?$",
    re.IGNORECASE,
)
_KEPT_NAME = re.compile(r"(?:(?:c|job_?)?id|(?:company|employer|org|board|site|tenant)(?:_?id)?)=", re.I)
_RANDOM = re.compile(r"(?=.*\d)(?=.*[a-z])(?:.*[a-z\d]{20}.*|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})", re.I)


def item_maker(page: Page, context: Context) -> Callable[[RawListing], Item]:
    shown_url, key_url = public_url(page.document.url), identity_url(page.document.url)
    home = absolute_link(page.home_url, "")
    # A link such as "#apply" would inherit the query, and any key in it.
    shown = replace(context, base_url=(shown_url or home).partition("?")[0])
    for_keys = replace(context, base_url=(key_url or home).partition("?")[0])

    def make(raw: RawListing) -> Item:
        is_this_page = raw.link == THIS_PAGE
        item = Item(raw._replace(link=shown_url) if is_this_page else raw, shown)
        if for_keys.base_url != shown.base_url or is_this_page:
            item.key = Item(raw._replace(link=key_url) if is_this_page else raw, for_keys).key
        if context.secrets and any(map("".join(raw).__contains__, context.secrets)):
            item.raw = RawListing._make(mask_echoes(text, context.secrets) for text in item.raw)
        return item

    return make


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
