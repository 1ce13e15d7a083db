"""Correcting and hiding listings, and undoing that."""

import pytest
from lxml.html import fromstring

from importer.listings.corrections import CORRECTABLE
from importer.listings.models import Listing
from tests.publisher import Publisher, indeed, item, items

LIST = "/admin/feeds/listing/"


@pytest.fixture
def correct(operator, server):
    """Sends the Correct form of the one listing, with these fields edited."""
    Publisher(server, "board", indeed).run([item(1, salary="£30,000 - £35,000 a year")])
    url = f"{LIST}{Listing.objects.get().pk}/correct/"
    return lambda **edited: operator.post(url, operator.form(url) | edited, follow=True)


def test_the_form_has_every_correctable_field_and_an_untouched_one_changes_nothing(correct):
    assert set(correct(title="").context["form"].fields) == set(CORRECTABLE)
    assert "Nothing changed" in correct().text
    assert Listing.objects.get().feed_values == {}


def test_the_amounts_follow_a_corrected_salary_text(correct):
    correct(salary="€50,000 - €60,000 a year")
    assert Listing.objects.values_list("salary_min", "salary_max", "salary_currency").get() == (
        50_000,
        60_000,
        "EUR",
    )


@pytest.mark.parametrize(
    ("field", "typed"),
    [
        ("salary_max", "-5"),
        ("salary_min", "40000"),
        ("posted_date", "2099-01-01"),
        ("salary_currency", "zzz"),
        ("places", "Qwxz"),
    ],
)
def test_an_impossible_value_is_refused_beside_its_field(correct, field, typed):
    assert list(correct(**{field: typed}).context["form"].errors) == [field]
    assert Listing.objects.get().feed_values == {}


def test_all_impossible_values_are_named_at_once(correct):
    typed = {"salary_max": "-5", "posted_date": "2099-01-01", "salary_currency": "zzz"}
    assert correct(**typed).context["form"].errors.keys() == typed.keys()


def test_places_and_tags_are_typed_as_text_and_drawn_so_that_they_read_back(operator, correct):
    html = correct(
        places="London, Ontario; München", tags="bread, nights", seniority="lead", salary_currency="cad"
    ).text
    listing = Listing.objects.get()
    assert [place["country"] for place in listing.places] == ["CA", "DE"]
    assert (listing.tags, listing.seniority, listing.salary_currency) == (["bread", "nights"], "lead", "CAD")
    assert "London, Ontario, Canada" in html

    (drawn,) = operator.form(f"{LIST}{listing.pk}/correct/")["places"]
    correct(places=f"{drawn}; Oslo")
    assert Listing.objects.get().places[:2] == listing.places


def test_one_correction_is_undone_alone(operator, correct):
    page = fromstring(correct(title="Head baker", company="Crumbs").text)
    undo_title, _ = page.xpath("//button[@title='Undo']")
    operator.post(undo_title.get("formaction"), {"chosen": undo_title.get("value"), "agreed": "0"})
    assert Listing.objects.values_list("title", "company").get() == ("Role 1", "Crumbs")


def test_undoing_a_hide_leaves_what_was_hidden_earlier(operator, server):
    Publisher(server, "board", indeed).run(items(1, 2, 3))
    first, *_ = everything = list(Listing.objects.values_list("pk", flat=True))
    operator.act("hide", first)
    page = fromstring(operator.post("/admin/do/hide/", {"chosen": everything}, follow=True).text)
    operator.post(page.xpath("//*[@role='status']/button/@formaction")[0], {"every": "1"})
    assert Listing.objects.get(hidden=True).pk == first
    assert "Hidden by operator" in operator.read(f"{LIST}{first}/change/")
