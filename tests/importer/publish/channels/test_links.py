import pytest

from importer.publish.channels import links


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("https://a.example/1", "https://a.example/1?ref=R%26D"),
        ("https://a.example/1?", "https://a.example/1?ref=R%26D"),
        ("https://a.example/1?id=a%2Fb+c&x", "https://a.example/1?id=a%2Fb+c&x&ref=R%26D"),
        ("https://a.example/#/jobs/1?tab=2", "https://a.example/?ref=R%26D#/jobs/1?tab=2"),
        ("https://a.example/1?ref=theirs", "https://a.example/1?ref=theirs"),
        (None, None),
    ],
)
def test_tracking_adds_to_a_link_and_changes_nothing_in_it(link, expected):
    assert links.tracked(link, {"ref": "R&D"}) == expected


def test_the_credit_to_a_site_holds_no_password():
    assert links.site_of("https://user:secret@Jobs.example:8443/1?key=2") == "https://jobs.example:8443/"


def test_a_title_without_latin_letters_still_has_a_slug():
    assert links.page_address("https://a.example/{slug}-{id}", "1", "料理人") == "https://a.example/job-1"
