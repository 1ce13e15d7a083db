import json
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.utils import timezone

from importer.enrich import rules
from importer.enrich.actors import apply_rules
from importer.enrich.models import Rule
from importer.listings import corrections
from importer.listings.changes import changes_after, last_sequence
from tests.importer.enrich.market import advert, groups, listing, post, put, visible


@pytest.fixture
def stored(db):
    put("a", {"chef": advert("Chef"), "coder": advert("Python Developer", description="Unpaid trial.")})
    put("b", {"nurse": advert("Nurse", company=None, location="Toronto, Canada")})


def days_ago(days):
    return (timezone.now() - timedelta(days=days)).isoformat()


@pytest.mark.parametrize(
    ("arguments", "left"),
    [
        (["--drop", "title:chef OR description:unpaid"], ["b/nurse"]),
        (["--keep", "country:CA"], ["b/nurse"]),
        (["--drop", "company:acme"], ["b/nurse"]),
        (["--keep", "company:acme"], ["a/chef", "a/coder"]),
        (["--keep", "title:chef", "--feed", "a"], ["a/chef", "b/nurse"]),
    ],
)
def test_a_rule_acts_on_what_is_stored_and_its_removal_restores_that(stored, command, arguments, left):
    everything = visible()
    assert command("rules", "add", "r", *arguments) == f"Added r. Listings dropped: {3 - len(left)}."
    assert visible() == left
    assert json.loads(command("rules", "list", "--json"))["dropped"] == 3 - len(left)
    assert command("rules", "remove", "r") == f"Removed r. Listings brought back: {3 - len(left)}."
    assert visible() == everything


def test_no_reader_ever_sees_a_new_listing_that_a_rule_drops(command):
    command("rules", "add", "r", "--drop", "description:unpaid")
    put("a", {"1": advert(description="An unpaid role.")})
    assert visible() == []
    put("a", {"1": advert(description="A paid role.")})
    assert visible() == ["a/1"]


def test_a_rule_sees_corrections(stored, command):
    command("rules", "add", "r", "--drop", "title:chef")
    corrections.correct(listing("a/chef").pk, {"title": "Cook"})
    assert "a/chef" in visible()


def test_a_dry_run_shows_the_count_and_examples_and_changes_nothing(stored, command):
    before = last_sequence()
    told = command("rules", "add", "r", "--drop", "title:chef", "--dry-run")
    assert told.startswith("r would drop 1 of 3 active listings.")
    assert "Berlin, Germany" in told
    assert (Rule.objects.count(), last_sequence()) == (0, before)


def test_a_listing_stays_away_while_another_rule_drops_it(stored, command):
    command("rules", "add", "one", "--drop", "title:chef")
    command("rules", "add", "two", "--drop", "source:a")
    assert "would come back: 1." in command("rules", "remove", "two", "--dry-run")
    command("rules", "remove", "two")
    assert visible() == ["a/coder", "b/nurse"]


def test_a_rule_on_age_keeps_acting_as_time_passes(command, wait):
    put("a", {"older": advert(posted_date=days_ago(89)), "newer": advert(posted_date=days_ago(1))})
    command("rules", "add", "stale", "--drop", "age:>90d")
    assert visible() == ["a/newer", "a/older"]
    wait(days=2)
    apply_rules()
    assert visible() == ["a/newer"]


def test_followers_hear_only_of_the_listings_that_a_rule_changed(stored, command):
    cursor = last_sequence()
    command("rules", "add", "r", "--drop", "title:chef")
    assert [each.title for each in changes_after(cursor, 10).listings] == ["Chef"]


def test_work_that_was_cut_short_is_taken_up_again(stored):
    rules.save(Rule(name="r", effect="drop", where="source:a"))
    assert not rules.apply(seconds=-1)
    apply_rules()
    assert visible() == ["b/nurse"]


def test_when_a_rule_drops_a_leader_its_duplicate_takes_over(command):
    for feed in "abc":
        post(feed)
    command("rules", "add", "r", "--drop", "title:engineer", "--feed", "a")
    assert groups() == {"b/1": ["c/1"]}


def test_a_rule_for_one_feed_spares_a_listing_that_another_supplies_too(command):
    for feed in "ab":
        post(feed, link="https://acme.example/1")
    command("rules", "add", "r", "--drop", "title:engineer", "--feed", "a")
    assert visible() == ["a/1"]


def test_a_stored_rule_that_cannot_be_read_stops_no_import(command):
    Rule.objects.create(name="old", effect="keep", where="nonsense:1")
    post("a")
    assert visible() == ["a/1"]
    assert "invalid" in command("rules", "list")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["add", "r", "--drop", "titel:chef"], r'(?s)Did you mean "title".*\^'),
        (["add", "r", "--keep", " "], "needs a condition"),
        (["add", "r", "--drop", "title:x", "--feed", "c"], 'no feed named "c"'),
        (["add", "r", "--drop", "duplicateOf:*"], "cannot read duplicateOf"),
        (["add", "a/b", "--drop", "title:x"], "A name has only"),
        (["add", "taken", "--drop", "title:x"], "Another rule has this name"),
        (["remove", "taken", "takn"], 'no rule named "takn". Did you mean "taken"'),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(stored, command, arguments, message):
    command("rules", "add", "taken", "--drop", "title:pilot")
    with pytest.raises(CommandError, match=message):
        command("rules", *arguments)
    assert [rule.name for rule in Rule.objects.all()] == ["taken"]
