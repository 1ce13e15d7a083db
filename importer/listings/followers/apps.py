from django.apps import AppConfig


class FollowersConfig(AppConfig):
    name = "importer.listings.followers"

    def ready(self) -> None:
        from importer.listings.followers.registry import wake_followers
        from importer.listings.store.lock import listings_changed

        listings_changed.connect(wake_followers)
