"""A place's region, as a postal address writes it."""

from functools import cache

# Addresses in these countries abbreviate the state, as in "Austin, TX".
_ABBREVIATED = ("AU", "BR", "CA", "US")


@cache
def in_address(code: str | None) -> str | None:
    """From an ISO 3166-2 code: "TX" for US-TX, and "Bayern" for DE-BY."""
    country, _, region = (code or "").partition("-")
    if not region or country in _ABBREVIATED:
        return region or None
    import pycountry

    return getattr(pycountry.subdivisions.get(code=code), "name", None)
