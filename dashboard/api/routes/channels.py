"""Channels."""

from ninja import Router

router = Router(tags=["Channels"], by_alias=True)
