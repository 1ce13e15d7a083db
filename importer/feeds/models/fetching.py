"""What imports remember about fetching. All of it can be lost at no cost but more requests."""

from django.db import models

from importer.feeds.models.feeds import Feed


class HostPace(models.Model):
    """The recent requests to one host or platform, from all workers. Its times are Unix times."""

    name = models.TextField(primary_key=True)
    recent = models.JSONField(default=list)
    # The server has asked for no request before this.
    held_until = models.FloatField(default=0)
    # When the last of the imports that were told to wait will come back.
    queue_ends_at = models.FloatField(default=0)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name


class Detail(models.Model):
    """What a job's own request said, so that it is not made again while the job is unchanged."""

    feed = models.ForeignKey(Feed, models.CASCADE, related_name="details", db_index=False)
    key = models.BinaryField()
    digest = models.BinaryField()
    asked_at = models.DateTimeField()
    failures = models.IntegerField(default=0)
    is_current = models.BooleanField(default=True)
    # A RawListing as JSON, or null if no request has succeeded. A JSON column would refuse a NUL in it.
    text = models.TextField(null=True)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["feed", "key"], name="detail_key")]

    def __str__(self) -> str:
        return bytes(self.key).hex()


class PausedRead(models.Model):
    """An import that stopped while it was fetching. Only the same task goes on from it."""

    feed = models.OneToOneField(Feed, models.CASCADE, primary_key=True, related_name="+")
    task_id = models.TextField()
    started_at = models.DateTimeField()
    # The requests to slow down that it has had in a row.
    refusals = models.IntegerField(default=0)
    cookies = models.TextField(default="[]")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.task_id


class SavedPage(models.Model):
    """An answer that a paused read has had already."""

    read = models.ForeignKey(PausedRead, models.CASCADE, related_name="pages")
    key = models.BinaryField()
    url = models.TextField()
    charset = models.TextField(null=True)
    body = models.BinaryField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return bytes(self.key).hex()
