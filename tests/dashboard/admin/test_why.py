from importer.enrich import rules
from importer.enrich.models import Rule
from tests.importer.enrich.market import post

PAGE = "/admin/enrich/why/"


def test_the_answer_and_the_listing_link_to_the_rule(viewer):
    rule = rules.save(Rule(name="seniors", effect="drop", where="title:senior"))
    listing = post("a")
    for page in (
        viewer.read(PAGE, q=listing.link),
        viewer.read(f"/admin/feeds/listing/{listing.pk}/change/"),
    ):
        assert "Dropped by the rule" in page
        assert f"/admin/enrich/rule/{rule.pk}/change/" in page


def test_an_unknown_job_and_an_empty_question_are_told_apart(viewer):
    assert "Never seen" in viewer.read(PAGE, q="pilot")
    assert "Give a job" in viewer.read(PAGE, q="?")
