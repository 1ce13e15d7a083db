"""How far each follower has got."""

from django.db import models


class Position(models.Model):
    name = models.TextField(primary_key=True, help_text="The follower's name.")
    cursor = models.BigIntegerField(default=0, help_text="The sequence number of the last change handled.")

    class Meta:
        default_permissions = []
