"""Settles a listing's pay: an operator's correction first, then the feed's fields, then the advert's text."""

from collections.abc import Collection
from functools import lru_cache

from importer.fields import ListingFields
from importer.normalise.pay import units
from importer.normalise.pay.advert import pay_in_advert
from importer.normalise.pay.figures import figures
from importer.normalise.pay.offer import Offer, completed
from importer.normalise.pay.salary import parse_salary, read_salary
from importer.normalise.prose import Prose
from importer.reading.raw import RawListing

_AMOUNTS = ("salary_min", "salary_max")
_PARTS = (*_AMOUNTS, "salary_currency", "salary_period")
_CORRECTABLE = frozenset(("salary", *_PARTS))


def settle_pay(
    fields: ListingFields,
    raw: RawListing,
    prose: Prose | None,
    country: str | None,
    corrected: Collection[str],
) -> None:
    """Fills in every salary field but the text and those in `corrected`. `country` is the listing's only one."""
    origin = "feed"
    if "salary" in corrected:
        offer = _from_corrected_text(fields, country)
    elif _feed_has_amounts(fields, raw, corrected):
        offer = _from_feed(fields, raw, country)
    else:
        origin, offer = "text", pay_in_advert(fields.title, prose, country)
        if offer and not offer.currency and fields.salary_currency:
            offer = offer._replace(currency=fields.salary_currency)
        elif corrected and not offer:
            offer = _from_feed(fields, raw, country)

    for name, value in zip(_PARTS, offer[:4] if offer else (None,) * 4, strict=True):
        if name not in corrected:
            setattr(fields, name, value)
    if fields.salary_min and fields.salary_max and fields.salary_min > fields.salary_max:
        # The operator's amount is right, so the other is out of date.
        for name in set(_AMOUNTS).difference(corrected):
            setattr(fields, name, None)

    if not _CORRECTABLE.isdisjoint(corrected):
        origin = "correction"
    fields.salary_origin = origin if fields.salary_min or fields.salary_max else None
    times = offer.times_a_year if offer and not offer.period else None
    times = units.TIMES_A_YEAR.get(fields.salary_period or "", times)
    fields.salary_yearly_min = units.yearly(fields.salary_min, times, fields.salary_currency)
    fields.salary_yearly_max = units.yearly(fields.salary_max, times, fields.salary_currency)


def _feed_has_amounts(fields: ListingFields, raw: RawListing, corrected: Collection[str]) -> bool:
    for name in _AMOUNTS:
        if name not in corrected and getattr(fields, name):
            return True
    # The feed's amounts may lie under a correction, or in a text that an earlier release could not read.
    return any(read_salary(fields.salary, raw.salary_min, raw.salary_max, "", "")[:2])


def _from_feed(fields: ListingFields, raw: RawListing, country: str | None) -> Offer | None:
    offer = Offer(fields.salary_min, fields.salary_max, fields.salary_currency, fields.salary_period)
    if not (offer.low or offer.high):
        offer = Offer(*read_salary(fields.salary, "", "", "", ""))
    if not (offer.low or offer.high):
        return None
    if offer.currency and offer.period:
        return offer
    sign, has_unit = _wording(fields.salary or "", raw.salary_min[:50] or raw.salary_max[:50])
    sign = raw.salary_currency.strip().lower() or sign
    period = raw.salary_period[:50].strip()
    return completed(Offer(*offer[:4], sign), country, f"{fields.salary} {period}", has_unit or bool(period))


def _from_corrected_text(fields: ListingFields, country: str | None) -> Offer | None:
    """The feed's currency and period stay where the new text gives none, and they still fit."""
    text = fields.salary or ""
    offer = Offer(*parse_salary(text))
    if not (offer.low or offer.high):
        return None
    sign, has_unit = _wording(text)
    if not offer.currency and (not sign or units.is_written_with(fields.salary_currency, sign)):
        offer = offer._replace(currency=fields.salary_currency)
    offer = completed(offer._replace(sign=sign), country, text, has_unit)
    if (
        offer.times_a_year
        or has_unit
        or not units.is_plausible(*offer.ends, offer.currency, fields.salary_period)
    ):
        return offer
    return offer._replace(period=fields.salary_period)


@lru_cache(maxsize=4096)
def _wording(*texts: str) -> tuple[str | None, bool]:
    """The shared sign that the amounts are written with, and whether a unit follows them."""
    for text in texts:
        if figure := next(figures(text), None):
            return figure.sign, units.names_other_unit(figure.after)
    return None, False
