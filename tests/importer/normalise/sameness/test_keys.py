import pytest

from importer.normalise.sameness.companies import company_key
from importer.normalise.sameness.postings import posting_of

UUID = "0a1b2c3d-0000-4000-8000-0123456789ab"


@pytest.mark.parametrize(
    "spellings",
    [
        ["Acme, Inc.", "ACME", "Acme GmbH & Co. KG", "The Acme Company", "acme.com", "Acme (UK) Ltd"],
        ["Smith & Sons", "Smith and Sons Pty Ltd", "smith-and-sons"],
        ["Société Générale S.A.", "Societe Generale"],
        ["Limited", "LIMITED"],
    ],
)
def test_spellings_share_a_key(spellings):
    (key,) = set(map(company_key, spellings))
    assert key


@pytest.mark.parametrize("names", [("Acme", "Acme Capital"), ("Blue", "Blue Spa"), ("कमल", "कमला")])
def test_other_companies_have_other_keys(names):
    assert company_key(names[0]) != company_key(names[1])


@pytest.mark.parametrize(
    ("link", "posting"),
    [
        ("https://job-boards.eu.greenhouse.io/acme/jobs/4012345?gh_src=x", "greenhouse:4012345"),
        ("https://b.example/go?to=https%3A%2F%2Facme.example%2F%3Fgh_jid%3D4012345", "greenhouse:4012345"),
        (f"https://jobs.lever.co/acme/{UUID}/apply", f"lever:{UUID}"),
        (f"https://jobs.ashbyhq.com/Acme/{UUID.upper()}", f"ashby:{UUID}"),
        ("https://acme.wd5.myworkdayjobs.com/en-US/Careers/job/Berlin/Chef_R-1042", "workday:acme/r-1042"),
        ("https://apply.workable.com/acme/j/AB12CD34EF/", "workable:ab12cd34ef"),
        ("https://de.linkedin.com/jobs/view/chef-at-acme-3912345678", "linkedin:3912345678"),
        ("https://boards.greenhouse.io/acme", None),
        ("https://acme.example/jobs/4012345", None),
    ],
)
def test_a_posting_is_found_in_its_link(link, posting):
    assert posting_of(link) == posting
