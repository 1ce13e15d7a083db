import pytest

from importer.enrich.models import Rule
from tests.importer.enrich.market import post, visible

LIST = "/admin/enrich/rule/"
CHEFS = {"name": "chefs", "effect": "drop", "where": "title:chef", "feeds": ""}


@pytest.fixture(autouse=True)
def _stored(db):
    post("a", title="Chef")
    post("b", title="Nurse")


def test_a_rule_is_tried_added_changed_and_removed(operator):
    assert "It would drop 1 of 2 active listings" in operator.read(f"{LIST}trial/", **CHEFS)
    assert len(visible()) == 2
    assert "It drops 1 open listing" in operator.post(f"{LIST}add/", CHEFS, follow=True).text
    assert visible() == ["b/1"]
    edit = f"{LIST}{Rule.objects.get().pk}/edit/"
    assert "It would drop 1 of 2 active listings" in operator.read(edit)
    operator.post(edit, operator.form(edit) | {"effect": "keep", "feeds": "a, b"}, follow=True)
    assert (visible(), Rule.objects.get().feeds) == (["a/1"], ["a", "b"])
    assert (
        operator.act("remove_rules", Rule.objects.get().pk) == "Removed 1 rule, which brings back 1 listing."
    )
    assert len(visible()) == 2


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"where": "age:>1d AND titel:x"}, "<mark>titel:x</mark>"),
        ({"feeds": "a, c"}, "There is no feed named"),
        ({"where": "title:\0"}, "haracter"),
        ({"effect": "burn"}, "valid choice"),
    ],
)
def test_a_mistake_is_shown_and_nothing_is_saved(operator, wrong, message):
    assert message in operator.read(f"{LIST}trial/", **CHEFS | wrong)
    assert message in operator.post(f"{LIST}add/", CHEFS | wrong).text
    assert not Rule.objects.exists()


def test_a_rule_that_cannot_be_read_is_marked(viewer):
    rule = Rule.objects.create(name="old", effect="drop", where="nonsense:1")
    assert "Invalid" in viewer.read(LIST)
    assert "This rule has no effect" in viewer.read(f"{LIST}{rule.pk}/change/")
