import json

import pytest
from django.core.management import CommandError

from importer.enrich.groups import comparing
from importer.enrich.models import Match
from importer.feeds import operations
from importer.listings import corrections, rederivation
from importer.listings.changes import last_sequence
from importer.listings.models import DerivationProgress, Listing
from tests.importer.enrich.market import advert, catch_up, close, groups, listing, post, prose, put
from tests.listings import feed_named
from tests.publisher import item, rss

pytestmark = pytest.mark.django_db


def change_feed(name, **settings):
    feed = feed_named(name)
    vars(feed).update(settings)
    operations.save_changes(feed)


def test_an_employers_board_leads_unless_a_priority_says_otherwise(django_capture_on_commit_callbacks):
    change_feed("own", url="https://boards-api.greenhouse.io/v1/boards/acme/jobs")
    post("aggregator")
    post("own")
    assert groups() == {"own/1": ["aggregator/1"]}
    with django_capture_on_commit_callbacks(execute=True):
        change_feed("aggregator", priority=5)
    assert groups() == {"aggregator/1": ["own/1"]}


def test_among_equal_feeds_a_whole_text_leads_a_snippet():
    post("a", description=prose("the role", 40))
    post("b")
    assert groups() == {"b/1": ["a/1"]}


@pytest.mark.parametrize(
    "happen",
    [
        lambda: close("a", "1"),
        lambda: corrections.set_hidden([listing("a/1").pk], True),
        lambda: corrections.correct(listing("a/1").pk, {"title": "Chef"}),
        lambda: put("a", {"1": advert(location="Paris")}),
        lambda: operations.remove(feed_named("a")),
    ],
    ids=["closes", "is hidden", "is corrected", "moves", "loses its feed"],
)
def test_the_group_is_decided_again_when_its_leader(happen):
    for feed in "abc":
        post(feed)
    assert groups() == {"a/1": ["b/1", "c/1"]}
    happen()
    catch_up()
    assert groups() == {"b/1": ["c/1"]}


def test_two_ids_of_one_feed_share_no_group_even_through_others():
    put("a", {"1": advert(), "2": advert()})
    post("b")
    post("c")
    assert groups() == {"a/1": ["b/1", "c/1"]}


def test_two_cities_are_not_joined_through_a_listing_for_both():
    for feed, place in (("a", "Berlin"), ("b", "Berlin; Munich"), ("c", "Munich")):
        post(feed, location=place)
    assert groups() == {"a/1": ["b/1"]}


@pytest.mark.parametrize(
    ("rival", "copy"),
    [
        ({"description": prose("about us") + prose("other")}, {"description": prose("about us")}),
        ({"location": "Munich, Germany"}, {"location": "Germany"}),
    ],
)
def test_a_copy_that_fits_two_openings_joins_neither(rival, copy):
    post("a")
    post("b", **copy)
    assert groups() == {"a/1": ["b/1"]}
    post("a", "2", **rival)
    assert groups() == {}


def test_a_settled_group_is_not_written_again(command):
    post("a")
    post("b")
    before = last_sequence()
    command("followers", "rebuild", "groups")
    catch_up()
    assert (last_sequence(), Match.objects.count()) == (before, 1)


def test_listings_of_an_earlier_release_gain_groups_with_no_fetch():
    for feed in "ab":
        put(feed, {"1": advert()})
    Listing.objects.update(company_key=None, title_key=None, posting=None)
    DerivationProgress.objects.all().delete()
    catch_up()
    assert groups() == {}
    while rederivation.derive_next_batch():
        catch_up()
    assert groups() == {"a/1": ["b/1"]}


def test_the_groups_are_there_when_an_import_command_returns(command, tmp_path):
    for name in "ab":
        link = f"https://{name}.example/?gh_jid=4012345"
        (tmp_path / name).write_text(rss([item(1, link=link)]))
        command("import_feed", str(tmp_path / name))
    assert len(groups()) == 1


def test_a_chain_with_one_title_everywhere_is_not_compared_each_with_each(monkeypatch):
    compared, agree = [], comparing.headlines_agree
    monkeypatch.setattr(comparing, "headlines_agree", lambda *pair: compared.append(pair) or agree(*pair))
    shops = {
        str(n): advert("Cashier", location=f"Store {n}, Leeds, UK", description="Sell.") for n in range(80)
    }
    for feed in "ab":
        put(feed, shops)
        catch_up()
    assert groups() == {f"a/{n}": [f"b/{n}"] for n in shops}
    assert len(compared) == len(shops)


def test_a_split_outlasts_imports_until_it_is_reset(command):
    for feed in "abc":
        post(feed)
    shown = [json.loads(line) for line in command("groups", "show", "b.example/1", "--json").splitlines()]
    assert [each["source"] for each in shown] == ["a", "b", "c"]
    assert shown[1]["reason"].endswith("the same place and the same text.")
    command("groups", "split", "https://a.example/1")
    close("a", "1")
    catch_up()
    post("a", title="Sr. Engineer")
    assert groups() == {"b/1": ["c/1"]}
    command("groups", "reset", listing("a/1").pk)
    assert groups() == {"a/1": ["b/1", "c/1"]}


def test_a_join_outlasts_imports_and_takes_the_rest_of_the_group_along(command):
    post("a")
    post("b")
    post("c", title="Chef")
    command("groups", "join", "https://b.example/1", "https://c.example/1")
    assert groups() == {"a/1": ["b/1", "c/1"]}
    close("c", "1")
    catch_up()
    post("c", title="Head Chef", company="Globex")
    assert groups() == {"a/1": ["b/1", "c/1"]}


def test_listings_of_one_feed_cannot_be_joined(command):
    one, other = post("a"), post("a", "2")
    with pytest.raises(CommandError, match="come from the feed a"):
        command("groups", "join", one.pk, other.pk)
