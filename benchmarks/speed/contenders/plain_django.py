"""A bare Django project for the peers that need one, with persistent connections as Jobmill has."""

import os
from typing import Any

import django
from django.conf import settings
from django.core.management import call_command
from psycopg.conninfo import conninfo_to_dict


def configure(*apps: str, **options: Any) -> None:
    address = conninfo_to_dict(os.environ["DATABASE_URL"])
    database = {"ENGINE": "django.db.backends.postgresql", "NAME": address.pop("dbname"), "CONN_MAX_AGE": 600}
    settings.configure(
        DATABASES={"default": database | {"OPTIONS": address}},
        DEFAULT_AUTO_FIELD="django.db.models.BigAutoField",
        INSTALLED_APPS=apps,
        **options,
    )
    django.setup()


def migrate() -> None:
    call_command("migrate", verbosity=0)
