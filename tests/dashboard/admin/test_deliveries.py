"""Uploading, retrying and pausing the file delivery."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from importer.delivery import uploads
from importer.delivery.folder import payloads
from importer.delivery.models import Delivery
from importer.delivery.status import delivery_status
from tests.dashboard.admin.records import failed_delivery

DELIVERIES = "/admin/delivery/delivery/"


def test_an_upload_takes_the_good_files_and_says_what_is_wrong_with_the_rest(operator, settings):
    contents = {"good.json": b'{"a": 1}', "bad.json": b'{"a": }', "picture.png": b"{}"}
    files = [SimpleUploadedFile(name, content) for name, content in contents.items()]
    response = operator.post(f"{DELIVERIES}upload/", {"files": files})
    assert [path.name for path in settings.PENDING_DIR.iterdir()] == ["good.json"]
    assert "Added 1 file" in response.text
    bad, picture = response.context["problems"]
    assert bad.startswith("bad.json: ")
    assert "line 1" in bad
    assert ".json or .txt" in picture


def test_a_failed_delivery_shows_its_payload_and_answer_and_is_retried(operator, settings):
    kept, lost = failed_delivery("kept.json", "url is required"), failed_delivery("lost.json", "no")
    (settings.FAILED_DIR / "kept.json").write_text("{}")
    html = operator.read(f"{DELIVERIES}{kept.pk}/change/")
    assert "<pre>url is required</pre>" in html
    assert "<pre>&quot;url is required&quot;</pre>" in html
    told = operator.act("retry_deliveries", kept.pk, lost.pk)
    assert told == "Queued 1 file. lost.json: It is not in the failed folder."
    assert (settings.PENDING_DIR / "kept.json").exists()


def test_pause_and_resume(operator):
    operator.act("pause_delivery")
    assert delivery_status(timezone.now()).paused
    assert "Resume sending" in operator.read(DELIVERIES)
    operator.act("resume_delivery")
    assert not delivery_status(timezone.now()).paused


def test_an_uploaded_file_is_listed_as_waiting_and_can_be_withdrawn(operator, settings):
    operator.post(f"{DELIVERIES}upload/", {"files": [SimpleUploadedFile("a<b>.json", b"{}")]})
    for page in (DELIVERIES, f"{DELIVERIES}waiting/"):
        html = operator.read(page)
        assert "a&lt;b&gt;.json" in html
        assert "Waiting, goes" in html
    assert operator.act("withdraw_file", "a<b>.json") == "Withdrew 1 file."
    assert not list(settings.PENDING_DIR.iterdir())
    assert operator.act("withdraw_file", "gone/a.json").startswith("There is no target gone.")


def test_a_name_that_was_delivered_is_not_called_added(operator, settings):
    now, digest = timezone.now(), payloads.parse(b"{}").digest
    for name in ("same.json", "other.json"):
        Delivery.objects.create(
            filename=name, status="processed", digest=digest, stored_as=name, started_at=now, processed_at=now
        )
    files = [SimpleUploadedFile("same.json", b"{ }"), SimpleUploadedFile("other.json", b"[]")]
    html = operator.post(f"{DELIVERIES}upload/", {"files": files}).text
    assert "already delivered with the same content: same.json" in html
    assert "other.json: A file of this name was delivered" in html
    assert "Added" not in html


def test_a_record_shows_each_answer_and_that_it_is_queued_again(operator):
    record = failed_delivery("a.json", "second")
    for answer in ("first", "second"):
        record.add_to_history("Refused.", timezone.now(), 422, answer)
    uploads.receive("a.json", b"{}")
    html = operator.read(f"{DELIVERIES}{record.pk}/change/")
    assert html.index("Queued to be sent again") < html.index("<pre>second") < html.index("<pre>first")
