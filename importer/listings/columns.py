"""The listing's columns, made from the declarations of its fields."""

from functools import partial
from typing import TYPE_CHECKING, Any

from django.contrib.postgres.fields import ArrayField
from django.db import models

from importer.fields import FIELDS, Field, Kind, ListingFields

_COLUMN_TYPES: dict[Kind, Any] = {
    Kind.AMOUNT: partial(models.DecimalField, max_digits=17, decimal_places=2),
    Kind.FLAG: models.BooleanField,
    Kind.TIME: models.DateTimeField,
    Kind.OBJECT: models.JSONField,
}


def _column(field: Field) -> "models.Field[Any, Any]":
    if field.kind is Kind.NAMES:
        return ArrayField(models.TextField(), default=list, db_default=[], blank=True)
    if field.kind is Kind.PLACES:
        return models.JSONField(default=list, db_default=[], blank=True)
    column: models.Field[Any, Any] = _COLUMN_TYPES.get(field.kind, models.TextField)(
        null=not field.required,
        blank=not field.required,
        choices=[(choice, choice) for choice in field.choices] or None,
    )
    return column


if TYPE_CHECKING:

    class FieldColumns(models.Model, ListingFields):
        class Meta:
            abstract = True

else:

    class FieldColumns(models.Model):
        class Meta:
            abstract = True

    for _field in FIELDS:
        FieldColumns.add_to_class(_field.name, _column(_field))
