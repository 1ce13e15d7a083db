"""Companies."""

from ninja import Router

router = Router(tags=["Companies"], by_alias=True)
