"""The index of descriptions, and how far it has followed the changes."""

from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models

from importer.ids import ObjectIdField


class Document(models.Model):
    """The words of the listing with the same id. Its heading is included, so a search can span both."""

    id = ObjectIdField()
    words = SearchVectorField()
    digest = models.BigIntegerField(help_text="Of the text. Most changes to a listing leave it as it is.")

    class Meta:
        default_permissions = []
        indexes = [GinIndex(name="document_words", fields=["words"])]


class Progress(models.Model):
    """One row. Each listing whose sequence is at most the cursor has a current document."""

    cursor = models.BigIntegerField(default=0)

    class Meta:
        default_permissions = []

    @classmethod
    def current(cls) -> int:
        return cls.objects.values_list("cursor", flat=True).first() or 0
