"""Uploading, retrying and pausing the file delivery."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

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
