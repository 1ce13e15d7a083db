from typing import Any

from django.apps import AppConfig


class SearchConfig(AppConfig):
    name = "importer.search"

    def ready(self) -> None:
        from importer.listings.store.lock import listings_changed

        listings_changed.connect(_index_soon)


def _index_soon(**signal: Any) -> None:
    from importer.search.actors import index_descriptions
    from scheduler.models import Worker

    # With no worker the task would only sit in the queue. The schedule sends one when workers return.
    if Worker.objects.live().exists():
        # The delay lets one task take the changes of many small imports.
        index_descriptions.send_with_options(no_overlap_key="index-descriptions", delay=1_000)
