"""Conditions on yearly pay. The threshold is converted into each currency, and stored amounts never are."""

from decimal import Decimal

from django.db.models import Case, DecimalField, Expression, Q, Value, When
from django.db.models.functions import Coalesce
from django.db.models.lookups import GreaterThan, GreaterThanOrEqual, LessThan, LessThanOrEqual

from importer.normalise.pay.rates import reference_rates
from importer.search.errors import quoted

YEARLY_TOP = Coalesce("salary_yearly_max", "salary_yearly_min")
YEARLY_BOTTOM = Coalesce("salary_yearly_min", "salary_yearly_max")

# A range passes a comparison if any part of it does.
_COMPARISONS = {
    "gte": (GreaterThanOrEqual, YEARLY_TOP),
    "gt": (GreaterThan, YEARLY_TOP),
    "lte": (LessThanOrEqual, YEARLY_BOTTOM),
    "lt": (LessThan, YEARLY_BOTTOM),
}


def currency_code(text: str) -> str:
    """Raises ValueError."""
    code = text.upper()
    if code not in reference_rates().per_euro:
        import pycountry

        if not pycountry.currencies.get(alpha_3=code):
            raise ValueError(f"{quoted(text)} is not a currency. Give a code such as EUR.")
    return code


def has_rate(currency: str) -> bool:
    return currency in reference_rates().per_euro


def yearly_pay(comparison: str, amount: Decimal, currency: str = "") -> Q:
    """`comparison` is a lookup's name, such as "gte". With no currency, each listing's own counts."""
    lookup, pay = _COMPARISONS[comparison]
    if not currency:
        return Q(lookup(pay, amount))
    rates = reference_rates().per_euro
    thresholds = {currency: amount}
    if currency in rates:
        thresholds = {code: amount * rate / rates[currency] for code, rate in rates.items()} | thresholds
    each = (Q(lookup(pay, round(limit, 2)), salary_currency=code) for code, limit in thresholds.items())
    return Q(*each, _connector=Q.OR)


def yearly_top_in_euros() -> Expression:
    """It is null where the currency has no rate."""
    rates = (
        When(salary_currency=code, then=Value(rate)) for code, rate in reference_rates().per_euro.items()
    )
    return YEARLY_TOP / Case(*rates, output_field=DecimalField())
