import pytest

from tests.importer.reading.helpers import item, only, rss


@pytest.mark.parametrize(
    ("text", "job_type"),
    [
        ("FULL_TIME", "Full-time"),
        ("FullTime", "Full-time"),
        ("Permanent contract", "Full-time"),
        ("Regular Part-Time", "Part-time"),
        ("Teilzeit", "Part-time"),
        ("Freelance", "Contract"),
        ("Full Time, Contract", "Contract"),
        ("fulltime_fixed_term", "Temporary"),
        ("intern, full-time", "Internship"),
        ("VOLUNTEER", "Volunteer"),
        ("International", "Other"),
        ("", None),
    ],
)
def test_the_type(text, job_type):
    assert only(rss(item(job_type=text))).job_type == job_type


def test_a_site_that_swaps_type_and_category():
    listing = only(rss(item(job_type="Design", job_category="Part Time")))
    assert (listing.job_type, listing.category) == ("Part-time", "Design")


@pytest.mark.parametrize(
    ("fields", "remote"),
    [
        ({"remote": "Yes"}, True),
        ({"remote": "Hybrid remote", "location": "Remote"}, False),
        ({"location": "Remote, Italy"}, True),
        ({"job_type": "Full Time, Remote"}, True),
        ({"location": "Paris (no remote)"}, None),
        ({"location": "Paris", "title": "Remote Sensing Analyst"}, None),
    ],
)
def test_remote(fields, remote):
    assert only(rss(item(**fields))).remote is remote
