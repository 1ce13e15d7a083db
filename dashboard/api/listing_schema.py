"""The part of a listing's schema that is made from the declarations of its fields."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from importer import fields
from importer.fields import Kind


class Place(BaseModel):
    model_config = ConfigDict(extra="forbid")

    country: str | None = Field(description="An ISO 3166-1 code, such as US.")
    region: str | None = Field(description="An ISO 3166-2 code, such as US-CA.")
    city: str | None
    latitude: float | None
    longitude: float | None


_LISTS: dict[Kind, Any] = {Kind.NAMES: list[str], Kind.PLACES: list[Place]}
_TYPES: dict[Kind, Any] = {
    Kind.AMOUNT: float,
    Kind.FLAG: bool,
    Kind.TIME: datetime,
    Kind.OBJECT: dict[str, Any],
}


def declared_fields() -> dict[str, Any]:
    """The arguments for pydantic's `create_model`."""
    return {field.name: (_type(field), _details(field)) for field in fields.FIELDS}


def _type(field: fields.Field) -> Any:
    if field.kind in _LISTS:
        return _LISTS[field.kind]
    value: Any = Literal[field.choices] if field.choices else _TYPES.get(field.kind, str)
    return value if field.required else value | None


def _details(field: fields.Field) -> Any:
    if field.private:
        return Field(None, description=f"{field.help} It is left out for a caller with no token.")
    return Field(description=field.help or None)
