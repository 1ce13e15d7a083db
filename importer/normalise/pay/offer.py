"""An amount of pay, completed with what the listing's country and the amount's size put beyond doubt."""

from decimal import Decimal
from typing import NamedTuple

from importer.normalise.pay import units
from importer.normalise.pay.figures import Figure


class Offer(NamedTuple):
    """At least one of `low` and `high` is set."""

    low: Decimal | None
    high: Decimal | None
    currency: str | None = None
    period: str | None = None
    # A sign that several currencies share, such as "$".
    sign: str | None = None
    # Known for biweekly pay too, which has no period.
    times_a_year: int | None = None

    @property
    def ends(self) -> tuple[Decimal, Decimal]:
        """The range, or the one amount twice."""
        return self.low or self.high or Decimal(), self.high or self.low or Decimal()


def offer_of(figure: Figure, country: str | None) -> Offer | None:
    if not (figure.low or figure.high):
        return None
    offer = Offer(figure.low, figure.high, figure.currency, figure.period, figure.sign)
    wording = f"{figure.before[-30:]} {figure.after[:30]}"
    return completed(offer, country, wording, has_unit=units.names_other_unit(figure.after))


def completed(offer: Offer, country: str | None, wording: str, has_unit: bool) -> Offer:
    """`wording` is the text around the amount. With `has_unit` it names a unit, so no other is inferred."""
    low, high = offer.ends
    currency = offer.currency or units.currency_of_sign(offer.sign, country, low, offer.period)
    period = offer.period
    if not period and not has_unit:
        period = units.period_of_amounts(low, high, currency or _likely_currency(offer.sign, country))
    times_a_year = units.TIMES_A_YEAR[period] if period else units.payments_a_year(wording)
    return Offer(offer.low, offer.high, currency, period, offer.sign, times_a_year)


def _likely_currency(sign: str | None, country: str | None) -> str | None:
    """Too unsure to store, but it sets the scale: 50,000 in India or Mexico may well be a month's pay."""
    local = units.local_currency(country)
    if sign in ("$", "dollars"):
        return local if local in units.PESOS else "$"
    # No scale is known for an unsettled "kr" or "¥", nor for this code.
    return "XXX" if sign else local
