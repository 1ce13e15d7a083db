"""The sample item, the proposed mapping and the warnings that help a user to write a mapping."""

import json
from io import BytesIO

import pytest

from importer.reading.document import Document
from importer.reading.inspection import inspect_document, inspect_feed
from importer.reading.mapping.names import MAPPED_FIELDS
from importer.reading.mapping.proposal import propose_fields
from importer.reading.source import Source
from tests.importer.reading.helpers import loopback, only, refusal

XML = """<x:export xmlns:x="urn:x"><x:employer name="Osprey"><x:ad ref="7">
<x:jobTitle xml:lang="en">Cook</x:jobTitle><x:company><x:id>3</x:id><x:name>Osprey</x:name></x:company>
<x:address><x:city>Vigo</x:city><x:country>ES</x:country></x:address><x:body><p>One</p><p>Two</p></x:body>
</x:ad></x:employer></x:export>"""
AD = {"ref": 7, "job title": "Cook", "company": {"id": 3, "name": "Osprey"}}
AD |= {"offices": [{"city": "Vigo", "country": "ES"}]}
JSON = json.dumps({"facets": [{"count": 1}], "the data": {"edges": [{"cursor": "a", "node": AD}]}})
CSV = "Openings\n\nRef;Job title;Employer;Town;Country;Notes\n7;Cook;Osprey;Vigo;ES;\n"


@pytest.fixture
def inspect(tmp_path):
    def inspect(content, **mapping):
        (tmp_path / "feed").write_text(content)
        return inspect_feed(Source(str(tmp_path / "feed"), mapping=mapping, is_file=True), loopback())

    return inspect


@pytest.mark.parametrize("content", [XML, JSON, CSV], ids=["XML", "JSON", "CSV"])
def test_the_proposed_mapping_reads_the_feed(inspect, content):
    found = inspect(content)
    listing = only(content, mapping=found.proposal)
    assert (listing.external_id, listing.title, listing.company, listing.location) == (
        "7",
        "Cook",
        "Osprey",
        "Vigo, ES",
    )
    assert inspect(content, **found.proposal).warnings == []


def test_a_sample_has_each_path_with_its_value(inspect):
    sample = inspect(XML).sample
    assert (sample.format, sample.items) == ("xml", "/export/employer/ad")
    assert sample.values == {
        "@ref": "7",
        "jobTitle": "Cook",
        "jobTitle/@*[local-name()='lang']": "en",
        "company/id": "3",
        "company/name": "Osprey",
        "address/city": "Vigo",
        "address/country": "ES",
        "body": "One, Two",
        "../@name": "Osprey",
    }


def test_a_value_that_the_first_item_lacks_comes_from_a_later_one(inspect):
    assert inspect('[{"a": 1, "b": ""}, {"a": 2, "b": "x", "c": null}]').sample.values == {
        "a": "1",
        "b": "x",
        "c": "",
    }


def test_the_user_may_choose_another_list(inspect):
    assert "facets" in inspect(JSON).sample.other_items
    assert inspect(JSON, format="json", items="facets").sample.values == {"count": "1"}


@pytest.mark.parametrize(
    ("content", "mapping", "warning"),
    [
        (
            XML,
            {"format": "xml", "items": "ad", "fields": {"title": "jobTitle", "company": "company/nmae"}},
            'The path "company/nmae" for company matches nothing in the only item. Did you mean "company/name"?',
        ),
        (
            '[{"role": "A"}, {"role": "B", "pay": 1}]',
            {"format": "json", "fields": {"title": "role", "salary": "pay", "extra": {"shift": "zzz"}}},
            'The path "zzz" for extra.shift matches nothing in the first 2 items.',
        ),
        (CSV, {"format": "csv", "fields": {"title": "Notes"}}, 'The path "Notes" for title matches nothing'),
        (CSV, {"format": "csv", "fields": {"title": "Role"}}, "The CSV has no column Role"),
        (XML, {"format": "xml", "items": "job", "fields": {"title": "jobTitle"}}, "try /export/employer/ad"),
        (JSON, {"format": "json", "items": "jobs", "fields": {"title": "a"}}, "does not give a list"),
        (JSON, {"format": "json", "items": "[", "encoding": 7}, "must be text"),
    ],
)
def test_a_faulty_mapping_gets_a_warning_beside_the_sample(inspect, content, mapping, warning):
    found = inspect(content, **mapping)
    (given,) = found.warnings
    assert warning in given
    assert "Cook" in found.sample.values.values() or "A" in found.sample.values.values()


def test_a_key_that_the_feed_repeats_is_masked(server):
    url = server.serve("/ads", '[{"title": "Cook", "self": "/ads?api_key=hunter2hunter2"}]')
    assert "hunter2" not in repr(inspect_feed(Source(f"{url}?api_key=hunter2hunter2"), loopback()))


def test_a_web_page_has_no_sample(inspect):
    assert "HTML page" in str(refusal(inspect, "<!DOCTYPE html><p>Sign in"))


@pytest.mark.parametrize(
    ("paths", "fields"),
    [
        (["name", "company.url", "company.description", "author.id"], {"title": "name"}),
        (["name", "title", "state"], {"title": "title"}),
        (["salary.min", "Max Salary (EUR)"], {"salaryMin": "salary.min", "salaryMax": "Max Salary (EUR)"}),
        (["apply_url", "url"], {"link": "url", "applyLink": "apply_url"}),
        (
            ["attributes.title.rendered", "link/@href"],
            {"title": "attributes.title.rendered", "link": "link/@href"},
        ),
    ],
)
def test_a_name_is_proposed_only_for_the_field_that_it_means(paths, fields):
    assert propose_fields(paths) == fields


def test_every_field_that_a_mapping_can_fill_is_known_by_its_own_name():
    assert propose_fields(MAPPED_FIELDS) == {name: name for name in MAPPED_FIELDS}


def test_the_jobs_are_not_mistaken_for_their_addresses():
    address = {"city": "Oslo", "country": "NO", "zip": "0150"}
    content = json.dumps({"hits": [{"advertTitle": "Baker", "firm": "Crumbs", "sites": [address]}]})
    proposal = inspect_document(Document(BytesIO(content.encode()), loopback()), {}).proposal
    assert (proposal["items"], proposal["fields"]["title"]) == ("hits", "advertTitle")
