"""Plugs pushes into delivery, which knows no listing."""

from django.apps import AppConfig
from django.db.models.signals import post_save, pre_delete


class PushConfig(AppConfig):
    name = "importer.publish.push"

    def ready(self) -> None:
        from importer.delivery import outbox
        from importer.publish.channels.models import Channel
        from importer.publish.push import receivers
        from importer.publish.push.outbox import EventOutbox

        outbox.LOADERS["event"] = EventOutbox
        outbox.target_saved.connect(receivers.target_saved)
        outbox.refresh_wanted.connect(receivers.refresh_wanted)
        outbox.history_forgotten.connect(receivers.history_forgotten)
        post_save.connect(receivers.channel_saved, Channel)
        pre_delete.connect(receivers.channel_deleting, Channel)
