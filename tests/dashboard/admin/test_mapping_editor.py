"""Picking a feed's fields from lists, and uploading a file."""

import json
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from lxml.html import fromstring

from importer.feeds import uploads
from importer.feeds.models import Feed, Upload
from importer.listings.models import Listing
from tests.dashboard.admin.conftest import form_values
from tests.harness import work_off

ADD = "/admin/feeds/feed/add/"
ROLE = {"title": "Baker", "employer": {"name": "Crumbs"}, "shift": "Nights", "site": "Oslo", "nation": "NO"}
UNKNOWN = json.dumps({"data": {"roles": [ROLE], "trainees": [{"name": "Apprentice"}]}})


class Form:
    """The form as a browser holds it, from one answer to the next."""

    def __init__(self, visitor, url=ADD):
        self.visitor, self.url, self.values = visitor, url, visitor.form(url)

    def send(self, changes=(), **more):
        answer = self.visitor.post(self.url, self.values | dict(changes) | more)
        if answer.status_code == 200:
            self.html, self.shown, self.values = (
                answer.text,
                answer.context["shown"],
                form_values(answer.text),
            )
        return self

    @property
    def listings(self):
        return self.shown.preview.listings

    def options(self, name):
        return [each.text for each in fromstring(self.html).xpath(f"//select[@name='map.{name}']/option")]


@pytest.fixture
def form(operator):
    return Form(operator)


def upload(content, name="Spring roles.csv"):
    return SimpleUploadedFile(name, content if isinstance(content, bytes) else content.encode())


def test_an_unknown_feed_is_previewed_with_a_proposal_that_can_be_saved_as_it_is(form, server):
    form.send(url=server.serve("/odd", UNKNOWN))
    assert [(each.title, each.company) for each in form.listings] == [("Baker", "Crumbs")]
    assert "shift: Nights" in form.options("fields.category")
    form.send(save="")
    fields = {"title": "title", "company": "employer.name"}
    assert Feed.objects.get().mapping == {"format": "json", "items": "data.roles", "fields": fields}


def test_the_preview_follows_each_pick_without_asking_the_host_again(form, server):
    form.send(url=server.serve("/odd", UNKNOWN))
    asked = len(server.requests)
    form.send({"map.fields.location": ["site", "nation"], "map.fields.company": ""}, live="1")
    form.send({"map.snapshot": "on", "map.constants.jobType": "Part-time"}, live="1")
    assert [(each.location, each.company, each.job_type) for each in form.listings] == [
        ("Oslo, NO", None, "Part-time")
    ]
    assert form.shown.preview.is_snapshot
    assert len(server.requests) == asked

    server.serve("/odd", UNKNOWN.replace("Baker", "Smith"))
    assert form.send(preview="").listings[0].title == "Smith"
    other = server.serve("/other", UNKNOWN.replace("Baker", "Cook"))
    assert form.send(url=other, live="1").listings[0].title == "Cook"


def test_other_items_get_a_proposal_of_their_own(form, server):
    form.send(url=server.serve("/odd", UNKNOWN)).send({"map.items": "data.trainees"}, live="1")
    assert [each.title for each in form.listings] == ["Apprentice"]


def test_without_a_title_the_editor_asks_for_one_and_nothing_is_saved(form, server):
    form.send(url=server.serve("/odd", "<a><b><c>Baker</c><d>1</d></b><b><c>Smith</c><d>2</d></b></a>"))
    assert "Pick the title" in form.html
    form.send(save="")
    assert not Feed.objects.exists()
    assert [each.title for each in form.send({"map.fields.title": "c"}).listings] == ["Baker", "Smith"]


def test_what_only_json_can_say_survives_a_pick(operator, server):
    fields = {"title": "join(' ', [title, shift])", "extra": {"shift": "shift"}}
    mapping = {
        "format": "json",
        "items": "data.roles[?shift]",
        "fields": fields,
        "constants": {"remote": False},
    }
    Form(operator).send(url=server.serve("/odd", UNKNOWN), mapping=json.dumps(mapping), save="")
    form = Form(operator, f"/admin/feeds/feed/{Feed.objects.get().pk}/edit/").send(map="")
    form.send({"map.fields.location": "site"}, live="1").send(save="")
    assert Feed.objects.get().mapping == mapping | {"fields": fields | {"location": "site"}}


def test_typed_json_is_used_and_its_mistakes_are_told(form, server):
    form.send(url=server.serve("/odd", UNKNOWN))
    form.send(mapping=form.values["mapping"][0].replace("employer.name", "employer.nmae"))
    assert "matches nothing" in form.html
    form.send(mapping='{"format": ')
    assert "not valid JSON" in form.html
    assert form.values["mapping"] == ['{"format": ']


@pytest.mark.parametrize(
    "mapping",
    [
        {"format": "json"},
        {"fields": 7},
        {"format": "xml", "fields": {"title": [3]}, "items": {}},
        {"x": None},
    ],
)
def test_an_unfinished_mapping_still_gets_the_sample(form, server, mapping):
    assert "Nights" in form.send(url=server.serve("/odd", UNKNOWN), mapping=json.dumps(mapping)).html


def test_a_feeds_names_and_values_stay_text_and_its_key_is_masked(form, server):
    odd = [{"title": "Baker", "<img src=x>": '"><img src=x>', "items": "key=s3cret-value"}]
    form.send(url=server.serve("/odd", json.dumps(odd)) + "?api_key=s3cret-value")
    assert "<img src=x" not in form.html
    assert "s3cret" not in form.html
    assert "items: key=***" in form.options("fields.title")


def test_an_uploaded_csv_with_ordinary_headers_needs_no_mapping_and_can_be_replaced(form, operator):
    rows = "Job Title,Company,Apply URL\nBaker,Crumbs,https://crumbs.example/1\n"
    form.send(file=upload(rows + "Smith,Anvil,https://anvil.example/2\n")).send(save="")
    work_off()
    feed = Feed.objects.get()
    assert (feed.name, feed.mapping, feed.safe_url) == ("spring-roles", {}, "Spring roles.csv (uploaded)")
    assert Listing.objects.active().count() == 2

    Form(operator, f"/admin/feeds/feed/{feed.pk}/edit/").send(file=upload(rows)).send(save="")
    work_off()
    assert [each.title for each in Listing.objects.active()] == ["Baker"]
    Upload.objects.update(stored_at=timezone.now() - timedelta(days=2))
    assert uploads.prune() == 1
    assert bytes(Upload.objects.get().body) == rows.encode()


@pytest.mark.parametrize("is_uploaded", [True, False])
def test_the_encoding_is_picked_from_a_list(form, server, is_uploaded):
    content = "Title;Company\nBäcker;Müller\n".encode("cp1252")
    form.send({"file": upload(content)} if is_uploaded else {"url": server.serve("/roles", content)})
    assert "encoding" in form.shown.failure
    form.send(map="").send({"map.encoding": "windows-1252"}, live="1")
    assert [(each.title, each.company) for each in form.listings] == [("Bäcker", "Müller")]


@pytest.mark.parametrize(("content", "told"), [(b"", "is empty"), (b"x" * 101, "larger than the limit")])
def test_an_upload_that_is_refused_is_not_stored(form, monkeypatch, content, told):
    monkeypatch.setattr(uploads, "MOST_BYTES", 100)
    assert told in form.send(file=upload(content), save="").html
    assert (Upload.objects.count(), Feed.objects.count()) == (0, 0)


def test_the_form_cannot_name_a_file_on_the_server(form, tmp_path):
    (path := tmp_path / "roles.csv").write_text("Title,Company\nBaker,Crumbs\n")
    for field in ("upload", "url"):
        assert "Baker" not in form.send({field: str(path)}, save="").html
    assert not Feed.objects.exists()
