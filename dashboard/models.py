"""The dashboard's own tables."""

from django.db import models


class Submission(models.Model):
    """A form that was sent a moment ago. `dashboard.admin.shared.repeats` recognises a double click by it."""

    page = models.CharField(
        max_length=64, help_text="A digest of the CSRF token that the page was drawn with."
    )
    content = models.CharField(max_length=64, help_text="A digest of who sent what to which address.")
    answer = models.BinaryField(null=True, help_text="Encrypted. Null while the form is being handled.")
    expires_at = models.DateTimeField()

    class Meta:
        default_permissions = []
        constraints = [models.UniqueConstraint(name="submission_once", fields=["page", "content"])]


class RequestCount(models.Model):
    """How often one address has called the API without a token. `dashboard.api.rate_limit` keeps it."""

    subscriber = models.TextField(primary_key=True)
    requests = models.PositiveIntegerField()
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        default_permissions = []
