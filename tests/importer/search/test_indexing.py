import pytest
from hypothesis import given
from hypothesis import strategies as st

from importer.feeds import operations
from importer.listings import corrections
from importer.listings.models import Listing
from importer.search import indexing
from importer.search.actors import index_descriptions
from importer.search.models import Document
from importer.search.query import search
from scheduler.models import Task, Worker
from scheduler.store.sql import fetch_value
from tests.harness import eventually
from tests.listings import feed_named, store

pytestmark = pytest.mark.django_db


def finds(text):
    return search(Listing.objects.all(), text).exists()


def test_a_heading_is_searchable_at_once_and_a_description_after_the_task():
    store("Baker", company="Crumb", location="Oslo", description="<p>Sourdough</p>")
    assert finds("baker crumb oslo")
    assert not finds("sourdough")
    index_descriptions()
    assert finds("baker sourdough")


def test_a_changed_listing_has_its_new_heading_and_keeps_its_description_meanwhile():
    listing = store("Baker", description="<p>Sourdough</p>")
    index_descriptions()
    corrections.correct(listing.pk, {"title": "Brewer", "description": "<p>Hops</p>"})
    assert [finds(word) for word in ("baker", "brewer", "sourdough", "hops")] == [False, True, True, False]
    index_descriptions()
    assert [finds(word) for word in ("baker", "brewer", "sourdough", "hops")] == [False, True, False, True]


def test_the_task_follows_every_batch_and_removal(monkeypatch):
    monkeypatch.setattr(indexing, "BATCH", 2)
    kept = [store(f"Role {number}").pk for number in range(3)]
    store("Gone", feed="other")
    assert index_descriptions() == 4
    operations.remove(feed_named("other"))
    assert index_descriptions() == 1
    assert sorted(Document.objects.values_list("pk", flat=True)) == kept


def test_a_change_that_leaves_the_text_writes_no_document():
    listing = store("Baker")
    index_descriptions()
    place = Document.objects.extra(select={"place": "ctid"}).values_list("place", flat=True)
    before = place.get()
    corrections.set_hidden([listing.pk], True)
    assert index_descriptions() == 1
    assert place.get() == before


def test_a_description_with_more_words_than_a_document_holds_stalls_nothing():
    store("Long", description=" ".join(f"w{number}" for number in range(200_000)))
    index_descriptions()
    assert finds("long w7")


@pytest.mark.django_db(transaction=True)
def test_a_running_worker_indexes_a_change_unasked(jobmill):
    jobmill.worker()
    eventually(Worker.objects.live().exists)
    store("Baker", description="<p>Sourdough</p>")
    assert Task.objects.filter(actor="index_descriptions").exists()
    eventually(lambda: finds("sourdough"))


@given(
    st.lists(st.sampled_from([*"aZ ,.é1-#", "js", "JS", "C++", "Cooking", "node"]), max_size=8).map("".join)
)
def test_the_quick_way_to_a_fields_words_gives_the_same_words(text):
    assert fetch_value("SELECT search_field_words(%(text)s) = search_words(%(text)s)", text=text)
