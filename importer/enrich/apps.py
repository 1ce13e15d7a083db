from django.apps import AppConfig
from django.db.models.signals import post_save, pre_save


class EnrichConfig(AppConfig):
    name = "importer.enrich"

    def ready(self) -> None:
        from importer.enrich import receivers
        from importer.feeds.models import Feed
        from importer.listings.store.lock import listings_written

        listings_written.connect(receivers.withhold_written)
        pre_save.connect(receivers.note_standing, sender=Feed)
        post_save.connect(receivers.choose_leaders_again, sender=Feed)
