from django.template.loader import render_to_string
from lxml.html import fromstring

from dashboard.admin.sections.outlets import channel_preview
from importer.delivery.targets import operations as targets
from importer.publish.channels import operations
from importer.publish.channels.models import Channel
from tests.dashboard.channels.listings import full
from tests.listings import store

CHANNELS = "/admin/publish/channel/"


def text_of(page, element_id):
    return " ".join(fromstring(page).get_element_by_id(element_id).text_content().split())


def test_a_channel_is_added_and_its_page_has_each_address(operator):
    store("Cook")
    store("Baker")
    typed = {"name": "cooks_26", "where": "title:cook", "public": "on", "tracking": "utm_source=my+board"}
    page = operator.post(f"{CHANNELS}add/", operator.form(f"{CHANNELS}add/") | typed, follow=True).text
    assert text_of(page, "address-1") == "http://testserver/channels/cooks_26/rss.xml"
    assert text_of(page, "channel-preview") == "1 listing See them all Cook board"
    assert Channel.objects.get().tracking == {"utm_source": "my board"}
    assert "1 listing" in operator.read(CHANNELS)
    assert "address-1" in operator.read(f"{CHANNELS}cooks_5F26/change/")


def test_a_mistake_is_shown_in_the_form_and_in_the_preview(operator):
    typed = {"name": "cooks", "where": "titel:cook", "tracking": "a=1&a=2", "newest": "0"}
    page = operator.post(f"{CHANNELS}add/", operator.form(f"{CHANNELS}add/") | typed).text
    assert "two values" in page
    assert "from 1 to" in page
    assert 'Did you mean "title"?' in text_of(page, "channel-preview")
    assert not Channel.objects.exists()


def test_the_preview_follows_what_is_typed(viewer):
    store("Cook")
    assert "1 listing" in viewer.read(f"{CHANNELS}preview/", where="title:cook")
    assert "No active listing matches" in viewer.read(f"{CHANNELS}preview/", where="title:baker")
    assert "does not work" in viewer.read(f"{CHANNELS}preview/", where="bid.cpc:>1", public="on")
    assert "does not work" in viewer.read(f"{CHANNELS}preview/", where="title:\x00")


def test_an_edit_saves_only_what_was_edited(operator):
    operations.add("cooks", public=True, tracking={"ref": "R&D +1"})
    drawn = operator.form(f"{CHANNELS}cooks/edit/")
    operations.edit("cooks", public=False)
    assert operator.post(f"{CHANNELS}cooks/edit/", drawn | {"title": "Cooks"}).status_code == 302
    channel = Channel.objects.get()
    assert (channel.title, channel.public, channel.tracking) == ("Cooks", False, {"ref": "R&D +1"})


def test_only_someone_who_can_replace_the_secret_sees_it(operator, viewer):
    secret = operations.add("cooks").secret
    assert text_of(operator.read(f"{CHANNELS}cooks/change/"), "address-1").endswith(f"?key={secret}")
    assert secret not in viewer.read(f"{CHANNELS}cooks/change/")
    assert "Replaced" in operator.act("replace_channel_secret", "cooks")
    assert Channel.objects.get().secret != secret


def test_a_channel_that_is_pushed_is_not_removed(operator, server):
    operations.add("cooks")
    targets.add("partner_26", url=server.url("/events"), channel="cooks")
    assert "Signing" not in operator.read("/admin/delivery/target/partner_26/change/")
    assert "The target partner_26 pushes" in operator.act("remove_channel", "cooks")
    targets.remove("partner_26")
    assert operator.act("remove_channel", "cooks") == "Removed the channel cooks."


def test_the_page_counts_what_google_misses_and_leads_to_those_listings(viewer, monkeypatch):
    operations.add("cooks", where="title:cook OR title:chef")
    full()
    store("Chef", location="Oslo", description="<p>Soups.</p>")
    store("Baker")
    page = viewer.read(f"{CHANNELS}cooks/change/")
    assert text_of(page, "google").endswith(
        "1 of 2 listings has all that Google requires. "
        "Without the date of postingdatePosted1 Without a companyhiringOrganization1"
    )
    listings = viewer.get(fromstring(page).xpath("//*[@id='google']//a/@href")[0]).context["cl"].result_list
    assert [listing.title for listing in listings] == ["Chef"]

    monkeypatch.setattr(channel_preview, "MOST_CHECKED", 1)
    assert "0 of the newest 1 listing" in text_of(viewer.read(f"{CHANNELS}cooks/change/"), "google")


def test_a_listings_card_names_what_google_misses(db):
    def card(listing):
        return text_of(render_to_string("dashboard/outlets/google.html", {"record": listing}), "google")

    assert "It has all that Google requires." in card(full())
    assert "It lacks a company (hiringOrganization)." in card(store("Chef"))
