"""Jobmill reads its own files back to the same listings."""

from pathlib import Path

import pytest

from importer.feeds import operations as feeds
from importer.feeds.models import Feed
from importer.feeds.preview import preview
from importer.feeds.refresh import refresh
from importer.fields import FIELDS
from importer.http.limits import Limits
from importer.listings import corrections
from importer.publish.channels import operations
from importer.reading.source import Source
from tests.dashboard.channels.listings import OF_LISTINGS, awkward, bare, full

# A listing that is read back has the channel's id, and its pay is stated even if it was first found in text.
COMPARED = [
    field.name
    for field in FIELDS
    if not field.private and field.name not in ("source_id", "external_id", "salary_origin")
]


def facts(listing):
    return {name: getattr(listing, name) for name in COMPARED}


def read(folder: Path, name, body):
    (path := folder / name).write_bytes(body)
    return preview(Source(str(path), is_file=True), Limits.from_settings())


@pytest.mark.parametrize("name", OF_LISTINGS)
def test_every_field_comes_back(fetch, tmp_path, name):
    refresh(feeds.add(Feed(name="varied", url=str(feeds.SAMPLE_FILE), is_file=True, paused=True)))
    corrections.correct(full().pk, {"title": "Corrected Cook"})
    bare()
    awkward()
    channel = operations.edit("cooks", where="")
    found = read(tmp_path, name, fetch(name))
    assert (found.complete, found.is_snapshot, len(found.entries)) == (True, name == "indeed.xml", 27)
    assert {each.source_id: facts(each) for each in found.listings} == {
        listing.pk: facts(listing) for listing in channel.listings()
    }
