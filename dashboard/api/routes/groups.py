"""Groups."""

from ninja import Router

router = Router(tags=["Groups"], by_alias=True)
