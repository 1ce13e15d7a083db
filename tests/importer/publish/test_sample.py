import io

import pytest
from django.core.management import call_command

from importer.feeds import operations as feeds
from importer.feeds.models import Feed
from importer.listings.models import Listing
from importer.publish import sample
from importer.publish.channels import operations
from importer.publish.channels.models import Channel
from tests.feedserver import FeedServer
from tests.harness import work_off
from tests.listings import store
from tests.publisher import Publisher, items

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def installed(redis):
    sample.install()
    work_off()
    call_command("followers", "sync", stdout=io.StringIO())
    return Channel.objects.get(public=True)


def import_a_real_feed():
    with FeedServer() as server:
        Publisher(server, "real").run(items(1))


def test_it_shows_places_pay_duplicates_and_a_channel(installed):
    own = Listing.objects.get(title="Python Developer, Integrations")
    assert (own.places[0]["city"], own.salary_max, own.salary_origin) == ("Vancouver", 135_000, "text")
    duplicates = Listing.objects.exclude(duplicate_of=None).values_list("title", flat=True)
    assert sorted(duplicates) == ["Product Designer", "Site Reliability Engineer"]
    assert (Listing.objects.active().count(), installed.listings().count()) == (27, 25)


def test_its_channel_publishes_no_real_listing_and_goes_with_the_sample(installed):
    real = [
        store("Real", link="https://jobs.example.com/1"),
        store("Renamed", feed="sample", link="https://a.example/"),
    ]
    assert not installed.among(listing.pk for listing in real)
    import_a_real_feed()
    assert (Feed.objects.filter(is_sample=True).count(), Channel.objects.count()) == (0, 0)


def test_a_sample_channel_that_was_given_another_selection_stays(installed):
    operations.edit("sample", where="title:role")
    feeds.remove(Feed.objects.get(name=sample.CAREERS))
    import_a_real_feed()
    assert Channel.objects.get().listings().count() == 1


def test_an_installation_with_listings_gets_no_sample_and_publishes_nothing(redis):
    store("Real")
    sample.install()
    assert (Feed.objects.filter(is_sample=True).count(), Channel.objects.count()) == (0, 0)
