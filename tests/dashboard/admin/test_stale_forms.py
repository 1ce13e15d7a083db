"""A record changes while its form is open."""

from datetime import timedelta

from django.contrib.auth.models import Group, User

from importer.feeds.models import Feed
from importer.listings.models import Listing
from tests.dashboard.admin.conftest import form_values
from tests.dashboard.admin.records import imported_feed, user
from tests.publisher import Publisher, indeed, item


def test_only_the_edited_field_is_corrected_after_an_import_changed_the_others(operator, server):
    board = Publisher(server, "board", indeed)
    board.run([item(1, company="Crumbs", description="<p>One</p>\n<p>Two</p>", salary="£30,000 a year")])
    url = f"/admin/feeds/listing/{Listing.objects.get().pk}/correct/"
    form = operator.form(url)
    board.run([item(1, title="Head baker", company="Loaves", description="New", salary="£40,000 a year")])

    assert operator.post(url, form | {"category": "Food"}).status_code == 302
    listing = Listing.objects.get()
    assert (listing.title, listing.company, listing.salary_min) == ("Head baker", "Loaves", 40_000)
    assert (listing.category, list(listing.feed_values)) == ("Food", ["category"])


def test_a_feeds_form_keeps_what_someone_else_changed(operator, server):
    feed = imported_feed(server, "bakery", "Baker")
    url = f"/admin/feeds/feed/{feed.pk}/edit/"
    form = operator.form(url)
    theirs = {
        "rules": {"exclude": {"title": ["intern"]}},
        "mapping": {"format": "csv", "fields": {"title": "Role"}},
        "headers": {"X-Key": "s3cret"},
        "interval": timedelta(minutes=7),
        "url": server.url("/moved?api_key=s3cret"),
    }
    Feed.objects.update(**theirs)
    operator.post(url, form | {"default_company": "Crumbs", "save": ""})
    assert Feed.objects.values(*theirs, "default_company").get() == theirs | {"default_company": "Crumbs"}


def test_a_field_that_both_changed_is_overwritten_only_at_the_second_try(operator, server):
    url = f"/admin/feeds/feed/{imported_feed(server, 'bakery', 'Baker').pk}/edit/"
    form = operator.form(url)
    Feed.objects.update(default_company="Loaves")
    asked = operator.post(url, form | {"default_company": "Crumbs", "save": ""}).text
    assert "Someone changed this while the form was open" in asked
    assert Feed.objects.get().default_company == "Loaves"
    operator.post(url, form_values(asked) | {"save": ""})
    assert Feed.objects.get().default_company == "Crumbs"


def test_an_old_form_does_not_give_a_user_back_their_access(root):
    leaver = user("Operator")
    url = f"/admin/auth/user/{leaver.pk}/change/"
    form = root.form(url)
    User.objects.filter(pk=leaver.pk).update(is_active=False)
    leaver.groups.set(Group.objects.filter(name="Viewer"))
    assert root.post(url, form | {"email": "ada@example.com"}).status_code == 302
    stored = User.objects.values_list("email", "is_active", "is_staff", "groups__name").get(pk=leaver.pk)
    assert stored == ("ada@example.com", False, True, "Viewer")
