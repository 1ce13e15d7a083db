from datetime import timedelta

import pytest
from django.utils import timezone

from importer import normalise
from importer.feeds.actors import close_expired_listings, derive_listings
from importer.listings import corrections, derivation, rederivation
from importer.listings.models import Copy, Listing
from tests.publisher import counts, item, items, titles


@pytest.fixture
def upgrade(monkeypatch):
    """Installs a version of the derivation that calls every "Role 1" a chef."""

    def understand(*arguments):
        understood = normalise.understand(*arguments)
        understood.fields.category = "Kitchen" if understood.fields.title == "Role 1" else None
        return understood

    def install():
        monkeypatch.setattr(derivation, "VERSION", derivation.VERSION + 1)
        monkeypatch.setattr(derivation, "understand", understand)
        monkeypatch.setattr(rederivation, "BATCH", 2)

    return install


def row_versions(model):
    return dict(model.objects.extra(select={"version": "xmin::text"}).values_list("pk", "version"))


def test_an_upgrade_derives_in_batches_fetches_nothing_and_writes_only_what_differs(window, server, upgrade):
    rederivation.note_version()
    window.run([item(n, description="Text", pubDate="2026-01-02") for n in (1, 2, 3)])
    assert rederivation.progress() is None
    requests, listings, copies = len(server.requests), row_versions(Listing), row_versions(Copy)

    upgrade()
    assert rederivation.progress() == (0, 3)
    rederivation.derive_next_batch()
    assert rederivation.progress() == (2, 3)
    assert derive_listings() == 3

    assert (rederivation.progress(), titles(category="Kitchen")) == (None, ["Role 1"])
    rewritten = row_versions(Listing).items() - listings.items()
    assert titles(pk__in=dict(rewritten)) == ["Role 1"]
    assert (len(server.requests), row_versions(Copy)) == (requests, copies)


def test_a_copy_that_never_kept_its_text_stands_on_its_listing(window, upgrade):
    window.run([item(1, description="Text", salary="EUR 40,000 a year", pubDate="2026-01-02")])
    before = Listing.objects.get()
    corrections.correct(before.pk, {"salary_min": 1, "description": "Mine"})
    Copy.objects.update(said=None, description=None)

    upgrade()
    derive_listings()
    corrections.revert(before.pk, ["salary_min", "description"])

    after = Listing.objects.get().as_json()
    assert after == before.as_json() | {"category": "Kitchen", "updatedAt": after["updatedAt"]}


def test_a_posting_date_in_the_future_is_shown_once_it_has_come(window, wait):
    posted = (timezone.now() + timedelta(days=5)).replace(microsecond=0)
    window.run([item(1, pubDate=posted.isoformat()), *items(2)])
    assert titles(posted_date=None) == ["Role 1", "Role 2"]

    wait(days=6)
    close_expired_listings()
    assert (titles(posted_date=posted), titles(derive_at=None)) == (["Role 1"], ["Role 1", "Role 2"])


def test_an_import_after_its_time_shows_that_date_too(window, wait):
    posted = (timezone.now() + timedelta(days=5)).replace(microsecond=0)
    window.run([item(1, pubDate=posted.isoformat())])
    wait(days=6)
    assert counts(window.run()) == {"unchanged": 1}
    assert titles(posted_date=posted) == ["Role 1"]
