"""Finding, hiding, correcting and exporting listings."""

import json

import pytest

from importer.listings.models import Listing
from tests.dashboard.admin.records import imported_feed

LIST = "/admin/feeds/listing/"


@pytest.fixture
def baker(db, server):
    imported_feed(server, "town", "Baker", "C++ Developer", "C Developer")
    imported_feed(server, "bakery", "Baker")
    return Listing.objects.get(title="Baker")


def titles(visitor, **query):
    return sorted(listing.title for listing in visitor.get(LIST, query).context["cl"].result_list)


def untouched_form(visitor, url):
    form = visitor.get(url).context["form"]
    values = {field.name: field.field.widget.format_value(field.value()) for field in form}
    return {name: (value or "") for name, value in values.items()}


def test_search_is_the_apis_and_a_feed_matches_all_that_it_carries(viewer, baker):
    assert titles(viewer, q="c++") == ["C++ Developer"]
    assert titles(viewer, q="developer -c++") == ["C Developer"]
    assert titles(viewer, source="bakery") == ["Baker"]
    assert "Nothing matches" in viewer.read(LIST, q="astronaut")


def test_pages_follow_each_other_without_gaps(viewer, server):
    imported_feed(server, "many", *(f"Role {n:02}" for n in range(60)))
    assert sorted(titles(viewer) + titles(viewer, p=2)) == [f"Role {n:02}" for n in range(60)]
    assert viewer.get(LIST, {"p": 2}).context["cl"].next_url is None


def test_the_detail_page_has_the_description_the_original_and_the_feeds(viewer, baker):
    html = viewer.read(f"{LIST}{baker.pk}/change/")
    for expected in ("About <b>Baker</b>", f'href="{baker.link}"', ">town</a>", ">bakery</a>"):
        assert expected in html


def test_hide_and_unhide(operator, baker):
    assert operator.act("hide", baker.pk) == "Hid 1 listing."
    assert (titles(operator, q="baker"), titles(operator, state="hidden")) == ([], ["Baker"])
    assert operator.act("unhide", every="?state=hidden") == "Unhid 1 listing."
    assert operator.act("hide", every="?q=developer") == "Hid 2 listings."
    assert titles(operator) == ["Baker"]


def test_only_the_edited_field_is_corrected_and_can_be_given_back(operator, baker):
    Listing.objects.update(
        description="<pre>one\ntwo</pre>", posted_date="2026-01-01T10:00:00.5Z", salary_min=5
    )
    url = f"{LIST}{baker.pk}/correct/"
    form = untouched_form(operator, url) | {"description": "<pre>one\r\ntwo</pre>"}
    assert "starts with http" in operator.post(url, form | {"link": "javascript:alert(1)"}).text
    operator.post(url, form | {"title": "Head baker"})
    baker.refresh_from_db()
    assert (baker.title, baker.feed_values) == ("Head baker", {"title": "Baker"})
    operator.act("drop_corrections", baker.pk)
    assert "Baker" in titles(operator)


def test_export_streams_what_the_list_shows(viewer, baker):
    def download(name, query):
        return b"".join(viewer.post(f"/admin/do/{name}/{query}", {"every": "1"}).streaming_content).decode()

    lines = download("export_jsonl", "?source=bakery").splitlines()
    assert [json.loads(line)["_id"] for line in lines] == [baker.pk]
    assert download("export_csv", "?q=c%2B%2B").startswith("\ufeff_id,title,")
    assert viewer.act("export_csv", every="?state=hidden").startswith("There is nothing to export")
