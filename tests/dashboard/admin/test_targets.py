"""Adding a target, and changing its pace."""

from importer.delivery import uploads
from importer.delivery.models import Target
from importer.publish.channels.models import Channel

TARGETS = "/admin/delivery/target/"
PARTNER = {
    "name": "partner",
    "url": "https://partner.example/?token=open-sesame",
    "headers": "X-Key: sesame-2",
}


def test_a_targets_keys_are_kept_and_never_shown(operator):
    refused = operator.post(f"{TARGETS}add/", PARTNER | {"name": "No Good"})
    assert "small letters" in refused.text
    operator.post(f"{TARGETS}add/", PARTNER)
    pages = [
        operator.read(TARGETS + page) for page in ("", "partner/change/", "partner/edit/", "partner/pace/")
    ]
    assert "sesame" not in refused.text + "".join(pages)

    masked = {"url": "https://partner.example/?token=***", "headers": "X-Key: ***\nX-Version: 2"}
    operator.post(f"{TARGETS}partner/edit/", masked)
    target = Target.objects.get()
    assert (target.url, target.headers) == (PARTNER["url"], {"X-Key": "sesame-2", "X-Version": "2"})
    assert operator.act("remove_target", "partner").endswith("Removed the target partner.")


def test_a_pushs_secret_is_shown_only_when_it_is_made(operator):
    Channel.objects.create(name="cooks")
    html = operator.post(f"{TARGETS}add/", PARTNER | {"channel": "cooks"}).text
    first = Target.objects.get().secret
    assert first in html
    assert first not in operator.read(f"{TARGETS}partner/change/") + operator.read(
        f"{TARGETS}partner/secret/"
    )
    html = operator.post(f"{TARGETS}partner/secret/", {"confirm": "1"}).text
    assert first != Target.objects.get().secret in html


def test_a_pace_is_previewed_and_then_saved_without_its_untouched_values(operator):
    for number in range(4):
        uploads.receive(f"{number}.json", b"{}")
    page = f"{TARGETS}default/pace/"
    typed = operator.get(page).context["form"].initial | {"warmup": "1,3,7"}
    columns = operator.post(page, typed | {"preview": "1"}).context["chart"].columns
    planned = [(column.values["planned"], column.ceiling) for column in columns]
    # Today's window may have closed already.
    assert [day for day in planned if day != (0, 1)][:4] == [(1, 1), (3, 3), (0, 7), (0, 7)]
    assert not Target.objects.exists()

    assert "Window must be" in operator.post(page, typed | {"window": "9-9"}).text
    operator.post(page, typed)
    assert Target.objects.get().own_pace == {"warmup": [1, 3, 7]}


def test_a_viewer_changes_nothing(viewer):
    assert "Change the pace" not in viewer.read(f"{TARGETS}default/change/")
    assert [viewer.post(TARGETS + page, PARTNER).status_code for page in ("add/", "default/pace/")] == [
        403,
        403,
    ]
