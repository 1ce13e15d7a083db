"""Files that were uploaded to be feeds. They are rows, so that every worker and every backup has them."""

from io import BytesIO
from typing import IO

from django.db import models
from django.db.models.functions import Now

from importer.errors import FeedError

# A feed that reads an upload is a file feed whose location is this, the digest, a slash and the file's name.
UPLOAD_PREFIX = "upload:"


class Upload(models.Model):
    digest = models.TextField(primary_key=True)
    body = models.BinaryField()
    stored_at = models.DateTimeField(db_default=Now())

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.digest


def digest_in(location: str) -> str:
    return location.removeprefix(UPLOAD_PREFIX).partition("/")[0]


def open_upload(location: str) -> IO[bytes]:
    body = Upload.objects.filter(pk=digest_in(location)).values_list("body", flat=True).first()
    if body is None:
        raise FeedError("The uploaded file is no longer stored. Upload it again.")
    return BytesIO(body)
