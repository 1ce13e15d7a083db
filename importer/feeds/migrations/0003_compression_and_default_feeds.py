from datetime import timedelta

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

JOBICY = "https://jobicy.com/?feed=job_feed"
DEFAULT_FEEDS = {
    "jobicy_all": JOBICY,
    "jobicy_smm": f"{JOBICY}&job_categories=smm&job_types=full-time",
    "jobicy_seller": f"{JOBICY}&job_categories=seller&job_types=full-time&search_region=france",
    "jobicy_design": f"{JOBICY}&job_categories=design-multimedia",
    "jobicy_data": f"{JOBICY}&job_categories=data-science",
    "jobicy_copy": f"{JOBICY}&job_categories=copywriting",
    "jobicy_business": f"{JOBICY}&job_categories=business",
    "jobicy_management": f"{JOBICY}&job_categories=management",
    "higheredjobs": "https://www.higheredjobs.com/rss/categoryFeed.cfm?catID=148",
}

# lz4 writes descriptions nearly twice as fast as the default. A server built without it keeps that.
COMPRESS = """
    DO $$ BEGIN
        ALTER TABLE feeds_listing ALTER description SET COMPRESSION lz4;
    EXCEPTION WHEN feature_not_supported THEN NULL;
    END $$"""


def add_default_feeds(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Paused, so that nothing is fetched from a third party until the user says so."""
    feed = apps.get_model("feeds", "Feed")
    feed.objects.bulk_create(
        feed(name=name, url=url, interval=timedelta(hours=1), paused=True)
        for name, url in DEFAULT_FEEDS.items()
    )


class Migration(migrations.Migration):
    dependencies = [("feeds", "0002_tables")]
    operations = [
        migrations.RunSQL([COMPRESS], migrations.RunSQL.noop),
        migrations.RunPython(add_default_feeds, migrations.RunPython.noop),
    ]
