"""The table behind `scheduler.locks.limited`."""

from uuid import uuid4

from django.db import models


class Place(models.Model):
    """A task that is inside a limited block or, if it is not held, one that was told to come back."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    name = models.TextField()
    is_held = models.BooleanField()
    expires_at = models.DateTimeField()

    class Meta:
        default_permissions = []
