"""Each file in fixtures/ gives the listings in the .expected file beside it, without their empty fields."""

import gzip
import json
from pathlib import Path

import pytest

from importer.fields import wire_fields
from importer.reading import detection
from tests.harness import ROOT
from tests.importer.reading.helpers import FEEDS, mapping_of, read

SAVED_AS = {
    "it is": lambda text: text.encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "Windows does": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
}


@pytest.fixture(autouse=True)
def _only_what_the_feed_states(monkeypatch):
    """Places, workplace, seniority and pay in the text are inferred later, and have tests of their own."""
    monkeypatch.setattr("importer.normalise.infer", lambda *arguments, **options: None)


def summary(result):
    listings = [{k: v for k, v in wire_fields(one).items() if v not in (None, [])} for one in result.listings]
    return {"format": result.format_name, "snapshot": result.is_snapshot, "listings": listings}


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("fixture", FEEDS, ids=lambda path: path.name)
def test_a_fixture_gives_its_expected_listings(fixture, saved_as):
    result = read(SAVED_AS[saved_as](fixture.read_text("utf-8")), mapping=mapping_of(fixture))
    expected = json.loads(Path(f"{fixture}.expected").read_bytes())
    assert summary(result) == expected


@pytest.mark.parametrize("readers", ["_XML_READERS", "_JSON_READERS"])
def test_every_reader_has_a_fixture(readers, monkeypatch):
    unused = set(getattr(detection, readers))

    def noting(reader):
        def noted(document, root):
            if page := reader(document, root):
                unused.discard(reader)
            return page

        return noted

    monkeypatch.setattr(detection, readers, [noting(reader) for reader in getattr(detection, readers)])
    for fixture in FEEDS:
        read(fixture.read_bytes(), mapping=mapping_of(fixture))
    assert not unused


def test_the_bundled_sample_reads_without_a_loss():
    result = read((ROOT / "importer/feeds/sample.xml").read_bytes())
    assert result.counts == {"kept": 24}
    assert all(listing.company and listing.link and listing.description for listing in result.listings)
