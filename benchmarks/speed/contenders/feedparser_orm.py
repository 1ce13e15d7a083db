"""The usual first attempt: feedparser, and update_or_create for each item."""

import json
import sys
import time
from datetime import UTC, datetime

import feedparser
from django.db import connection, models

from benchmarks.speed.contenders import plain_django

if __name__ == "__main__":
    plain_django.configure()

    class Advert(models.Model):
        guid = models.TextField(unique=True)
        title, link, description = models.TextField(), models.TextField(), models.TextField()
        company, location, job_type = models.TextField(), models.TextField(), models.TextField()
        job_category, salary, posted = models.TextField(), models.TextField(), models.DateTimeField()

        class Meta:
            app_label = "peer"

    if Advert._meta.db_table not in connection.introspection.table_names():
        with connection.schema_editor() as editor:
            editor.create_model(Advert)

    adverts = Advert._default_manager
    started = time.monotonic()
    for entry in feedparser.parse(sys.argv[1]).entries:
        names = ("company", "location", "job_type", "job_category", "salary")
        fields = {name: entry[f"job_listing_{name}"] for name in names} | {
            "title": entry.title,
            "link": entry.link,
            "description": entry.content[0].value,
            "posted": datetime(*entry.published_parsed[:6]).replace(tzinfo=UTC),  # noqa: DTZ001
        }
        adverts.update_or_create(guid=entry.id, defaults=fields)
    print(json.dumps({"seconds": time.monotonic() - started, "rows": adverts.count()}))
