"""The listings page's filters, their counts, and the export of what they select."""

import json
from urllib.parse import urlencode

import pytest
from lxml.html import fromstring

from dashboard.admin.sections.listings.controls import CONTROLS
from importer.listings.models import Listing
from importer.search.filters import Filters
from tests.publisher import Publisher, indeed, item

LIST = "/admin/feeds/listing/"


@pytest.fixture(autouse=True)
def _listings(db, server):
    Publisher(server, "board", indeed).run(
        [
            item(
                1,
                title="Senior Baker",
                location="Toronto, Canada",
                salary="CAD 130,000 a year",
                date="2026-01-02",
            ),
            item(
                2,
                title="Junior Baker",
                location="Remote, Canada",
                salary="CAD 50,000 a year",
                date="2026-01-03",
            ),
            item(3, title="Senior Smith", location="Berlin", salary="€200,000 a year", date="2026-01-01"),
            item(4, title="Sr. Baker", location="Toronto, Canada", date="2026-01-04"),
        ]
    )
    Listing.objects.filter(title="Sr. Baker").update(
        duplicate_of=Listing.objects.get(title="Senior Baker").pk
    )


def counts(page, facet):
    return {label[0].get("value"): label[2].text for label in page.xpath(f"//*[@id='options-{facet}']/label")}


def test_every_filter_of_the_api_has_a_control():
    assert {"status", *(control.name for control in CONTROLS)} == {
        f.alias for f in Filters.model_fields.values()
    }


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("", ["Junior Baker", "Senior Baker", "Senior Smith"]),
        ("distinct=false&country=CA", ["Sr. Baker", "Junior Baker", "Senior Baker"]),
        ("country=CA&country=DE&seniority=senior&sort=salary", ["Senior Smith", "Senior Baker"]),
        ("minYearlySalary=120000&currency=CAD&q=baker&q=tailor", ["Senior Baker"]),
        ("near=Potsdam&radiusKm=60&sort=distance", ["Senior Smith"]),
        ("where=title:baker AND NOT workplace:remote", ["Senior Baker"]),
        ("remote=true&state=active", ["Junior Baker"]),
    ],
)
def test_the_controls_the_list_the_count_and_the_export_agree(viewer, query, titles):
    def listed(query):
        return [listing.title for listing in viewer.get(f"{LIST}?{query}").context["cl"].result_list]

    page = fromstring(viewer.read(f"{LIST}?{query}"))
    assert listed(query) == listed(urlencode(page.find_class("jm-filters")[0].form_values())) == titles
    assert page.get_element_by_id("matches").text_content().split()[0] == str(len(titles))
    export = viewer.post(page.xpath("//button[@title='Export JSON Lines']/@formaction")[0], {"every": "1"})
    assert [json.loads(line)["title"] for line in b"".join(export.streaming_content).splitlines()] == titles


def test_a_facet_is_counted_under_the_other_filters_but_not_its_own(viewer):
    page = fromstring(viewer.read(LIST, country="CA"))
    assert counts(page, "country") == {"CA": "2", "DE": "1"}
    assert counts(page, "seniority") == {"entry": "1", "senior": "1"}


def test_a_mistake_in_where_is_pointed_at_and_selects_nothing_to_hide(operator):
    page = fromstring(operator.read(LIST, where="country:CA AND titel:baker"))
    assert 'Did you mean "title"?' in page.get_element_by_id("matches").text_content()
    assert page.xpath("//mark")[0].text == "titel:baker"
    assert "Invalid where" in operator.act("hide", every="?where=titel:baker")
    assert not Listing.objects.filter(hidden=True).exists()


def test_a_hidden_duplicate_is_listed_among_the_hidden(operator):
    operator.act("hide", Listing.objects.get(title="Sr. Baker").pk)
    assert "Sr. Baker" in operator.read(LIST, status="hidden")


def test_the_list_shows_pay_that_has_only_amounts(viewer):
    Listing.objects.update(salary=None)
    assert "130,000 CAD per year" in viewer.read(LIST)
