"""Rules."""

from ninja import Router

router = Router(tags=["Rules"], by_alias=True)
