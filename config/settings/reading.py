"""How much a feed may take, where it may be, and how fast its host is asked."""

from dataclasses import fields
from typing import Any

from config import env
from importer.http.limits import Limits
from importer.http.pace import Allowance

JOBMILL_ALLOW_PRIVATE_FEEDS = env.flag("JOBMILL_ALLOW_PRIVATE_FEEDS", False)
JOBMILL_FEED_LIMITS: dict[str, Any] = {
    limit.name: env.number(
        f"JOBMILL_FEED_{limit.name.upper()}",
        float(default) if limit.type is float else int(default),
        least=0.01 if limit.type is float else 1,
    )
    for limit in fields(Limits)
    if type(default := getattr(Limits(), limit.name)) in (int, float)
}
if env.text("JOBMILL_FEED_MAX_PAGES") and not env.text("JOBMILL_FEED_PLATFORM_PAGES"):
    # Whoever limits the pages of feeds means those of platforms too.
    JOBMILL_FEED_LIMITS["platform_pages"] = JOBMILL_FEED_LIMITS["max_pages"]


def _rates(text: str) -> dict[str, Allowance]:
    pairs = (pair.lower().rpartition("=") for pair in text.replace(",", " ").split())
    return {name or "*": Allowance.parse(rate) for name, _, rate in pairs}


JOBMILL_HOST_RATES: dict[str, Allowance] = env.parsed(
    "JOBMILL_HOST_RATES", {}, _rates, "rates such as '120/m, workable=8/40s, jobs.example.com=1/s'"
)
