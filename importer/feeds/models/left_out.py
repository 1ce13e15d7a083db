"""What a feed's last import left out, so that an operator can be told why a job is absent."""

from django.db import models

from importer.feeds.models.feeds import Feed


class LeftOut(models.Model):
    """One row for a whole feed, since a row for each item would cost as much as importing it."""

    feed = models.OneToOneField(Feed, models.CASCADE, primary_key=True, related_name="left_out")
    items = models.JSONField(help_text="The title, company, location, link and reason of each of the first.")
    total = models.BigIntegerField(help_text="How many items were left out, listed here or not.")
    digest = models.TextField(help_text="Of the other columns. Most imports leave them as they are.")

    class Meta:
        default_permissions = []
