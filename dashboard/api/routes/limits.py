"""Limits."""

from ninja import Router

router = Router(tags=["Limits"], by_alias=True)
