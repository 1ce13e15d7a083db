"""Records of every kind, for the tests that visit every page.

Each section of the dashboard has a module here, with three functions:

- `furnish(server, batch)` makes enough records for each of the section's buttons to be offered. It is called
  with several batches, to show that more records cost no more queries.
- `pages()` gives the addresses that show records, apart from each model's list and each record's page.
- `forms()` gives the addresses of the forms, which a Viewer may not send.
"""

from django.urls import reverse

from dashboard.admin.site import site
from tests.dashboard.admin.records import access, listings, outlets, sources, tasks
from tests.dashboard.admin.records.access import PASSWORD, user
from tests.dashboard.admin.records.markup import MARKUP
from tests.dashboard.admin.records.outlets import failed_delivery
from tests.dashboard.admin.records.sources import imported_feed, rss
from tests.dashboard.admin.records.tasks import dead_letter

__all__ = ["MARKUP", "PASSWORD", "dead_letter", "failed_delivery", "imported_feed", "rss", "user"]

# In the order of the work, so that a section can build on the records of those before it.
SECTIONS = (sources, listings, outlets, tasks, access)


def furnish(server, batch="a"):
    for section in SECTIONS:
        section.furnish(server, batch)


def lists():
    names = (f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist" for model in site._registry)
    return ["/admin/", *map(reverse, names), *(url for section in SECTIONS for url in section.pages())]


def details():
    pages = {model: page for model, page in site._registry.items() if page.detail_template}
    return [page.url("change", record.pk) for model, page in pages.items() for record in model.objects.all()]


def forms():
    return [url for section in SECTIONS for url in section.forms()]
