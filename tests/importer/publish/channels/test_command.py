import io
import json

import pytest
from django.core.management import CommandError, call_command

from importer.listings import corrections
from importer.listings.models import Listing
from importer.publish.channels.models import Channel
from tests.listings import store

pytestmark = pytest.mark.django_db


def channels(*arguments):
    call_command("channels", *arguments, stdout=(output := io.StringIO()))
    return output.getvalue()


def test_a_channel_is_added_edited_listed_and_removed():
    store("Cook", location="Toronto, Canada")
    store("Cook abroad", location="Oslo, Norway")
    assert "/channels/cooks/rss.xml\n" in channels(
        "add", "cooks", "--where", "title:cook AND country:CA", "--public"
    )
    assert json.loads(channels("list", "--json"))["listings"] == 1

    channels("edit", "cooks", "--tracking", "utm_source=a&utm_medium=b", "--tracking", "ref=c", "--where", "")
    listed = json.loads(channels("list", "--json"))
    assert (listed["listings"], listed["public"]) == (2, True)
    assert listed["tracking"] == {"utm_source": "a", "utm_medium": "b", "ref": "c"}
    assert "was like that already" in channels("edit", "cooks", "--public")
    assert json.loads(channels("edit", "cooks", "--tracking", "", "--json"))["tracking"] == {}

    with pytest.raises(CommandError, match='Did you mean "cooks"'):
        channels("remove", "cooks", "coks")
    assert channels("remove", "cooks") == "Removed cooks.\n"
    assert (Channel.objects.count(), Listing.objects.count()) == (0, 2)


def test_a_channel_is_private_at_first_and_its_secret_is_shown_only_when_it_is_named():
    first = json.loads(channels("add", "cooks", "--json"))
    assert first["addresses"]["rss.xml"] == f"/channels/cooks/rss.xml?key={first['secret']}"
    assert first["secret"] not in channels("list") + channels("list", "--json")
    assert first["secret"] in channels("list", "cooks")
    assert json.loads(channels("edit", "cooks", "--new-secret", "--json"))["secret"] != first["secret"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["Cooks"], "small letters"),
        (["a/b"], "small letters"),
        (["taken"], "exists already"),
        (["cooks", "--where", "python AND titel:cook"], r'Did you mean "title"\?\n.*\n +\^'),
        (["cooks", "--where", "bid.cpc:>1", "--public"], "bid"),
        (["cooks", "--page-template", "https://board.example/jobs"], "needs {id}"),
        (["cooks", "--page-template", "https://board.example/{id}/{title}"], "only {id} and {slug}"),
        (["cooks", "--page-template", "javascript:{id}"], "http or https"),
        (["cooks", "--tracking", "utm_source"], "needs a text"),
        (["cooks", "--tracking", "a=1&a=2"], "two values"),
        (["cooks", "--title", "Two\nlines"], "one line"),
        (["cooks", "--newest", "10001"], "10,000"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_stored(arguments, message):
    channels("add", "taken")
    with pytest.raises(CommandError, match=message):
        channels("add", *arguments)
    assert Channel.objects.count() == 1


def test_it_holds_each_job_once_and_says_what_that_leaves_out():
    leader, second = store("Cook", feed="one"), store("Cook again", feed="two")
    Listing.objects.filter(pk=second.pk).update(duplicate_of=leader.pk)
    corrections.set_hidden([store("Hidden cook").pk], True)
    channels("add", "cooks", "--where", "title:cook")
    assert list(Channel.objects.get().listings()) == [leader]
    assert "1 where only a duplicate matches" in channels("edit", "cooks", "--where", "source:two")
