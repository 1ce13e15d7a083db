"""The overview, once uploaded files have been sent to a real server."""

from django.core.files.uploadedfile import SimpleUploadedFile
from lxml.html import fromstring

from tests.feedserver import Reply
from tests.importer.delivery.conftest import api, warm  # noqa: F401 (fixtures)
from tests.importer.delivery.rig import OK


def test_the_figures_the_ramp_and_the_failures_follow_what_was_sent(operator, warm, monkeypatch):  # noqa: F811
    files = [
        SimpleUploadedFile(name, f'{{"name": "{name}"}}'.encode())
        for name in ("a.json", "b.json", "bad.json")
    ]
    operator.post("/admin/delivery/delivery/upload/", {"files": files})
    warm.answer(lambda name: Reply('{"error": "url is required"}', 400) if name == "bad.json" else OK)
    warm.work(hours=4)
    monkeypatch.setattr("dashboard.admin.site.timezone", type("Clock", (), {"now": lambda: warm.now}))

    overview = operator.get("/admin/")
    page = fromstring(overview.text)
    figures = " ".join(page.get_element_by_id("figures")[-1].text_content().split())
    assert figures == "Files sent today3 of 50 0 pending, 1 failed"
    assert overview.context["ramp"].totals == [("sent", "busy", 3), ("planned", "planned", 0)]
    (why,) = page.xpath("//article[.//h3='1 file could not be delivered']//a/@href")
    assert [record.filename for record in operator.get(why).context["cl"].result_list] == ["bad.json"]

    warm.answer(OK)
    operator.act("retry_deliveries", every="?status=failed")
    warm.work(days=1)
    assert "could not be delivered" not in operator.read("/admin/")
