"""The state that decides when a target's next request may leave."""

from functools import cached_property

from django.db import models
from django.db.models import Q

from importer.delivery.models.targets import DEFAULT, Target


class Day(models.Model):
    """One day's use of a target's quota."""

    pk = models.CompositePrimaryKey("target", "date")
    date = models.DateField()
    quota = models.IntegerField(null=True, blank=True)
    sent = models.IntegerField(default=0, help_text="Requests that may have reached the API.")
    counts = models.BooleanField(
        default=False, help_text="The API accepted or rejected something, so the ramp advances."
    )
    target = models.TextField(default=DEFAULT)

    def __str__(self) -> str:
        return str(self.date)


class Gate(models.Model):
    """The row that is locked for every decision about one target. It holds what outlasts a day."""

    target_name = models.TextField(primary_key=True, default=DEFAULT)
    paused = models.BooleanField(default=False)
    ramp_start = models.DateField(null=True, help_text="Earlier days do not count towards the ramp.")
    folder_problem = models.TextField(blank=True)

    ready_since = models.DateTimeField(null=True, help_text="When something began to wait.")
    last_sent_at = models.DateTimeField(null=True)
    jitter_fraction = models.FloatField(
        default=0.5, help_text="Where the next request's delay lies between the least and the most jitter."
    )

    answered_at = models.DateTimeField(null=True, help_text="When the API last accepted or rejected one.")
    last_request_failed = models.BooleanField(
        default=False, help_text="The last request reached the API, and has to be repeated."
    )
    failing_names = models.JSONField(
        default=list, help_text="What has had a transient error since the API last accepted or rejected one."
    )
    quiet_until = models.DateTimeField(null=True, help_text="The end of the API's Retry-After.")
    blockage = models.TextField(blank=True, help_text="Why only single probing requests are sent.")
    needs_person = models.BooleanField(default=False)
    probes = models.IntegerField(default=0)
    probe_at = models.DateTimeField(null=True)
    is_slow = models.BooleanField(default=False, help_text="The last request held its thread for long.")

    @cached_property
    def target(self) -> Target:
        return Target.objects.named(self.target_name)


class WorkerSettings(models.Model):
    """The delivery settings that the workers run with, for processes whose own may differ."""

    id = models.BooleanField(primary_key=True, default=True)
    environment = models.JSONField()

    class Meta:
        default_permissions = []
        constraints = [models.CheckConstraint(name="one_worker_settings", condition=Q(id=True))]
