"""Stores the files that are uploaded to be feeds, and forgets those that no feed reads."""

import re
from datetime import timedelta
from hashlib import sha256
from typing import IO

from django.core.exceptions import ValidationError
from django.db.models.functions import Now

from importer.feeds.models import Feed, Upload
from importer.feeds.models.uploads import UPLOAD_PREFIX, digest_in
from importer.http.limits import MB

# An upload is held in memory while it is stored or read.
MOST_BYTES = 50 * MB
# Its feed is saved only after its preview, so an upload that no feed reads may still be wanted.
UNUSED_KEPT_FOR = timedelta(days=1)


def store(file: IO[bytes], name: str) -> str:
    """The location for a feed to read it from. The same content is stored once. Raises ValidationError."""
    body = file.read(MOST_BYTES + 1)
    if not body:
        raise ValidationError("The file is empty.")
    if len(body) > MOST_BYTES:
        raise ValidationError(
            f"The file is larger than the limit of {MOST_BYTES // MB} MB. Gzip it, or give it an address."
        )
    digest = sha256(body).hexdigest()[:32]
    if not Upload.objects.filter(pk=digest).update(stored_at=Now()):
        Upload.objects.bulk_create([Upload(digest=digest, body=body)], ignore_conflicts=True)
    plain_name = re.sub(r"[^\w .()+-]", "_", name)[-100:].strip()
    return f"{UPLOAD_PREFIX}{digest}/{plain_name or 'file'}"


def is_upload(location: str) -> bool:
    return location.startswith(UPLOAD_PREFIX)


def exists(location: str) -> bool:
    is_well_formed = re.fullmatch(rf"{UPLOAD_PREFIX}[\da-f]+/[\w .()+-]{{1,100}}", location)
    return bool(is_well_formed) and Upload.objects.filter(pk=digest_in(location)).exists()


def prune() -> int:
    read = Feed.objects.filter(is_file=True, url__startswith=UPLOAD_PREFIX).values_list("url", flat=True)
    unused = Upload.objects.exclude(pk__in=[digest_in(location) for location in read])
    return unused.filter(stored_at__lt=Now() - UNUSED_KEPT_FOR).only("pk").delete()[0]
