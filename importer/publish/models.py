"""Django looks for the app's models here."""

from importer.publish.channels.models import Channel, Edition

__all__ = ["Channel", "Edition"]
