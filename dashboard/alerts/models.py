"""What the webhook has been told, and when the next check is due."""

from django.db import models
from django.db.models import Q


class Alert(models.Model):
    """A concern that has been seen, and whose end has not been posted yet."""

    id = models.BigAutoField(primary_key=True)
    kind = models.TextField()
    subject = models.TextField(blank=True)
    title = models.TextField()
    seen_since = models.DateTimeField()
    is_posted = models.BooleanField(default=False)

    class Meta:
        default_permissions = []
        constraints = [models.UniqueConstraint(name="alert_once", fields=["kind", "subject"])]


class Watch(models.Model):
    """The one row by which the processes take turns to check."""

    id = models.BooleanField(primary_key=True, default=True)
    taken_until = models.DateTimeField(null=True)
    error = models.TextField(blank=True, help_text="Why the last post failed, if it did.")

    class Meta:
        default_permissions = []
        constraints = [models.CheckConstraint(name="one_watch", condition=Q(id=True))]
