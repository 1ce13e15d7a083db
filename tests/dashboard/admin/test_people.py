"""The forms of users and roles."""

from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, Permission, User
from lxml.html import fromstring

from dashboard import roles
from dashboard.admin.shared.actions import ACTIONS
from dashboard.admin.site import site
from tests.dashboard.admin.conftest import Visitor
from tests.dashboard.admin.records import user


def test_an_edit_says_what_it_changed_and_shows_no_part_of_the_password(root):
    person = user("Viewer")
    url = f"/admin/auth/user/{person.pk}/change/"
    assert person.password.split("$")[1][:6] not in root.read(url)
    assert "Nothing changed" in root.post(url, root.form(url), follow=True).text

    operator = Group.objects.get(name="Operator")
    root.post(url, root.form(url) | {"groups": operator.pk, "email": "v@example.com"})
    assert LogEntry.objects.get().change_message == "Changed viewer: e-mail, roles."
    assert person.groups.get() == operator


def test_adding_users_takes_the_right_to_change_them_too(db):
    Group.objects.create(name="Clerk").permissions.add(Permission.objects.get(codename="add_user"))
    assert Visitor("Clerk").get("/admin/auth/user/add/").status_code == 403


def test_a_role_is_offered_just_the_permissions_that_have_an_effect_by_their_pages(root):
    seeing = {f"{model._meta.app_label}.view_{model._meta.model_name}" for model in site._registry}
    seeing.remove("enrich.view_why")  # That page is for those who may see listings.
    assert seeing | {each.permission for each in ACTIONS.values()} <= roles.OPERATOR | roles.FURTHER

    boxes = fromstring(root.read("/admin/auth/group/add/")).xpath("//*[@id='id_permissions']//label")
    labels = [box.text_content().strip() for box in boxes]
    assert labels[0] == "Feeds: see"
    assert {"Feeds: import, pause and resume feeds", "Actors: see", "Lock-outs: remove"} <= set(labels)
    assert not {"Actors: add", "Activity: remove"} & set(labels)


def test_removing_a_role_asks_first_and_keeps_its_users(root):
    user("Viewer")
    chosen = {"chosen": Group.objects.get(name="Viewer").pk}
    assert "Remove 1 role?" in root.post("/admin/do/remove_roles/", chosen | {"agreed": "0"}).text
    assert root.act("remove_roles", chosen["chosen"]) == "Removed 1 role."
    assert not User.objects.get(username="viewer").groups.exists()
