"""Recognising a bot challenge, so that it is reported as one. Jobmill never tries to pass it."""

import re
from collections.abc import Mapping

from importer.errors import Challenged

BYTES_TO_SEE = 32 * 1024

_HEADERS = {"cf-mitigated": "Cloudflare", "x-amzn-waf-action": "AWS WAF", "x-vercel-mitigated": "Vercel"}
# Only what a challenge itself holds. Ordinary pages load these vendors' scripts too.
_MARKS = {
    rb"window\._cf_chl_opt|<title>(?:Just a moment\.\.\.|Attention Required! \| Cloudflare)<": "Cloudflare",
    rb"window\.gokuProps": "AWS WAF",
    rb"captcha-delivery\.com/[ci]\.js|geo\.captcha-delivery\.com": "DataDome",
    rb"Incapsula incident ID|<title>Pardon Our Interruption<": "Imperva",
    rb"""id=["']px-captcha""": "HUMAN",
}
_PAGE = re.compile(rb"\s*<(?:!doctype html|html|head|script)", re.IGNORECASE)


def check(headers: Mapping[str, str], start: bytes) -> None:
    """Raises Challenged if the answer with these headers, whose body starts like this, is a challenge."""
    vendors = [vendor for header, vendor in _HEADERS.items() if header in headers]
    if _PAGE.match(start):
        vendors += [vendor for mark, vendor in _MARKS.items() if re.search(mark, start)]
    if vendors:
        raise Challenged(
            f"The site answered with a bot challenge ({vendors[0]}), which Jobmill does not work around: "
            "ask its owner for a feed, or to let Jobmill in."
        )
