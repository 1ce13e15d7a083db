from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class FeedsConfig(AppConfig):
    name = "importer.feeds"

    def ready(self) -> None:
        post_migrate.connect(_note_derivation_version, sender=self)


def _note_derivation_version(**signal: Any) -> None:
    from django.db import connection

    from importer.listings import rederivation
    from importer.listings.models import DerivationProgress

    # The table is absent after migrating backwards.
    if DerivationProgress._meta.db_table in connection.introspection.table_names():
        rederivation.note_version()
