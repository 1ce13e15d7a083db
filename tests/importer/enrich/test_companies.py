import json

import pytest
from django.core.management import CommandError

from tests.importer.enrich.market import advert, groups, post, put, visible


@pytest.fixture
def stored(db):
    put("a", {"1": advert("Chef", company="Acme, Inc."), "2": advert("Pilot", company="Globex")})
    put("b", {"3": advert("Nurse", company="ACME"), "4": advert("Baker", company="Acme GmbH")})


def listed(command, *arguments):
    return [json.loads(line) for line in command("companies", "list", "--json", *arguments).splitlines()]


def test_spellings_are_one_company_and_the_largest_comes_first(stored, command):
    acme, globex = listed(command)
    assert acme["spellings"] == ["ACME", "Acme GmbH", "Acme, Inc."]
    assert (acme["openListings"], acme["feeds"], globex["name"]) == (3, ["a", "b"], "Globex")
    assert listed(command, "glob") == [globex]


def test_a_block_withdraws_every_spelling_and_future_listings(stored, command):
    assert command("companies", "block", "acme ltd").endswith("Listings withdrawn: 3.")
    put("c", {"5": advert(company="The Acme Company")})
    assert visible() == ["a/2"]
    assert [each["openListings"] for each in listed(command, "--blocked")] == [4]
    assert command("companies", "block", "Acme").endswith("was blocked already.")
    assert command("companies", "unblock", "ACME").endswith("Listings brought back: 4.")
    assert len(visible()) == 5


def test_a_company_can_be_blocked_before_it_has_a_listing(stored, command):
    assert command("companies", "block", "Globexx").endswith('no listing yet. Did you mean "Globex"?')
    post("a", "9", company="Globexx LLC")
    assert "a/9" not in visible()


def test_unblocking_leaves_out_what_a_rule_drops(stored, command):
    command("companies", "block", "Acme")
    command("rules", "add", "r", "--drop", "title:chef")
    assert command("companies", "unblock", "Acme").endswith("brought back: 2.")


def test_merged_companies_share_groups_until_they_are_parted(command):
    post("a", company="Acme")
    post("b", company="Road Runner Supplies")
    assert groups() == {}
    command("companies", "merge", "Acme", "Road Runner Supplies")
    post("c", company="Road Runner Supplies Ltd")
    assert groups() == {"a/1": ["b/1", "c/1"]}
    assert [each["name"] for each in listed(command, "runner")] == ["Acme"]
    command("companies", "unmerge", "Road Runner Supplies")
    assert groups() == {"b/1": ["c/1"]}


def test_a_block_covers_every_merged_company(stored, command):
    command("companies", "block", "Globex")
    assert "It is blocked" in command("companies", "merge", "Acme", "Globex")
    assert visible() == []
    command("companies", "unblock", "Globex")
    assert len(visible()) == 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["merge", "Acme", "ACME Inc"], "one company already"),
        (["merge", "Acme", "Globx"], 'No company is named "Globx". Did you mean "Globex"'),
        (["block", "!!"], "needs a letter or a digit"),
        (["unmerge", "Acme"], "has not been merged"),
    ],
)
def test_a_mistake_is_named(stored, command, arguments, message):
    with pytest.raises(CommandError, match=message):
        command("companies", *arguments)
